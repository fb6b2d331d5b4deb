"""The record of a place or an area, estimated from the records around it."""

from collections.abc import Sequence

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.series import Key, Series, Site
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES

CYCLES = 60
# The change for each metre of height in the standard atmosphere.
_LAPSE_RATES = dict.fromkeys(("temperature", "temperature_min", "temperature_max", "heat_index", "wind_chill"), -0.0065)
_LAPSE_RATES |= {"dew_point": -0.0018, "pressure": -0.11}
_LEVEL_CYCLES = 30


def changes_with_height(variable: str) -> bool:
    return variable in _LAPSE_RATES


def lapse(variable: str, source: Site, target: Site) -> float:
    """What to add to a value at `source` to bring it to the height of `target`. It is 0 if either is unknown."""
    if source.elevation is None or target.elevation is None:
        return 0.0
    return _LAPSE_RATES.get(variable, 0.0) * (target.elevation - source.elevation)


def raised(record: Series, shift: float) -> Series:
    return record.with_values(record.start, record.values + shift) if shift else record


def _cycle(step: Step) -> int:
    return 365 if step is Step.DAY else step.cycle


def usual_level(record: Series) -> float:
    """The mean of recent years, in which each season counts once however often it was observed."""
    cycle = _cycle(record.step)
    values = record.trimmed().values[-_LEVEL_CYCLES * cycle :]
    known = np.flatnonzero(~np.isnan(values))
    counts, sums = np.bincount(known % cycle, minlength=cycle), np.bincount(known % cycle, values[known], cycle)
    return float((sums[counts > 0] / counts[counts > 0]).mean()) if len(known) else 0.0


def mean_record(
    key: Key,
    records: Sequence[Series],
    weights: Floats,
    *,
    levels: Sequence[float] | None = None,
    least_share: float = 0,
) -> Series:
    """The weighted mean, with a gap wherever no more than `least_share` of the weight has a value.

    Each record is first brought to the common level, so that a wet gauge's silence does not pass for a drought.
    """
    step, end = records[0].step, max(each.end for each in records)
    first = max(min(each.start for each in records), end - CYCLES * _cycle(step))
    own = np.array([usual_level(each) for each in records] if levels is None else levels)
    sums = VARIABLES[key.variable].sums
    total, present, level = np.zeros(end - first), np.zeros(end - first), np.zeros(end - first)
    for record, weight, usual in zip(records, weights.tolist(), own.tolist(), strict=True):
        values = record.between(first, end)
        known = ~np.isnan(values)
        np.add(total, weight * values, out=total, where=known)
        present += weight * known
        level += weight * usual * known
    enough = present > least_share
    present, common = np.where(enough, present, np.nan), float(weights @ own)
    if sums:
        values = total / present * np.divide(common * present, level, out=np.ones_like(level), where=level > 0)
    else:
        values = (total - level) / present + common
    return Series(*key, step, first, values.clip(*VARIABLES[key.variable].bounds(step)))


def point_record(
    key: Key, records: Sequence[Series], weights: Floats, *, levels: Sequence[float] | None = None
) -> Series:
    """A record as variable as a gauge's own, which a mean of gauges is not: it has fewer dry spells and storms.

    At each place in the year, the mean puts the years in order, and the neighbours' mean quantiles give their values.
    """
    mean = mean_record(key, records, weights, levels=levels)
    if len(records) == 1 or not VARIABLES[key.variable].sums or not len(mean.values):
        return mean
    cycle = mean.step.cycle
    first = mean.end - -(-len(mean.values) // cycle) * cycle
    grid = mean.between(first, mean.end).reshape(-1, cycle).T
    theirs = np.sort(np.array([each.between(first, mean.end).reshape(-1, cycle).T for each in records]))
    counts, own = (~np.isnan(theirs)).sum(axis=2, keepdims=True), (~np.isnan(grid)).sum(axis=1, keepdims=True)
    shares = (grid.argsort(kind="stable").argsort() + 0.5) / np.maximum(own, 1)
    quantiles = np.take_along_axis(theirs, np.minimum((shares * counts).astype(np.intp), grid.shape[1] - 1), axis=2)
    # A neighbour counts for less where it has few of the years.
    trust = weights[:, None, None] * counts
    values = (np.nan_to_num(quantiles) * trust).sum(axis=0) / np.maximum(trust.sum(axis=0), 1e-12)
    # Where no neighbour had rain, the place had none, and a gap stays one.
    return mean.with_values(first, np.where(grid > 0, values, grid).T.ravel()).trimmed().until(mean.end)
