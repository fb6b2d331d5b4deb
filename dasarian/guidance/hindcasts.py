"""A source's past issues beside outlook's own forecasts from the same days, and what came.

Each of outlook's forecasts is made from what was known by then, so a case holds nothing from after it ended.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.guidance import Guidance, Issues, Stream
from dasarian.core.indices import INDICES
from dasarian.core.series import Indices, Panel
from dasarian.core.steps import Step
from dasarian.families import DEFAULT_FAMILY, family_named
from dasarian.families.family import Fitted
from dasarian.families.hindcasts import INDEX_DELAY, stretches
from dasarian.families.outlook.drivers import Basin, basins_of
from dasarian.families.outlook.replay import AllOrigins, Block
from dasarian.guidance.targets import centres, first_days, period_of_days, targets_of

# With fewer years, a source's own normal is too uncertain to tell a wet forecast from a dry one.
FEWEST_YEARS = 5
_ORIGINS_AT_ONCE = 128


@dataclass(frozen=True, eq=False)
class Cases:
    """One for each target of each issue. `own` and `miss` are NaN where outlook or the record has nothing."""

    issued: Ints
    known: Ints  # the first day on which its outcome could be known
    first: Ints
    stop: Ints
    group: Ints
    centre: Floats  # what the source expected
    own: Floats  # what outlook expected
    miss: Floats  # what came less what outlook expected, in standard deviations of that forecast

    def where(self, kept: Flags) -> "Cases":
        return Cases(*(each[kept] for each in vars(self).values()))


def has_hindcasts(issues: Issues) -> bool:
    return len(issues.days) >= FEWEST_YEARS and issues.days[-1, 0] - issues.days[0, 0] > 365 * (FEWEST_YEARS - 1.5)


def _unscored(step: Step, stream: Stream, issues: Issues, delay: int = 0) -> Cases:
    targets = targets_of(step, issues)
    own, miss = np.full((2, len(targets.first)), np.nan)
    known, centre = first_days(step, targets.stop + delay), targets.of_rows(centres(stream, issues))
    return Cases(targets.issued, known, targets.first, targets.stop, targets.group, centre, own, miss)


def origins_of(step: Step, issued: Ints) -> Ints:
    """The first period that can be forecast with each issue."""
    return period_of_days(step, issued - 1) + 1


def own_level(fitted: Fitted, mean: Floats, ahead: Ints) -> Floats:
    """Outlook's expectation without the yearly cycle. A temperature keeps its warming, as a centre's does."""
    if fitted["kind"] == "amounts":
        return mean
    climate = fitted["climate"]
    return climate["mean"].mean() + climate["trend"] * ahead + climate["scale"].take(ahead, mode="wrap") * mean


def fits_at(unit: Panel, origins: list[int]) -> dict[int, Fitted]:
    return dict(AllOrigins(family_named(DEFAULT_FAMILY), unit).fits(origins, ()))


def site_cases(unit: Panel, guidance: Guidance) -> dict[Stream, Cases]:
    """For the streams of the one series in `unit`."""
    step, (series,) = unit.step, unit.series
    found = {stream: _unscored(step, stream, issues) for stream, issues in guidance.items()}
    origins = {stream: origins_of(step, cases.issued) for stream, cases in found.items()}
    due = {stream: (origins[stream] < cases.stop) & (cases.stop <= unit.end) for stream, cases in found.items()}
    every = np.unique(np.concatenate([origins[stream][due[stream]] for stream in found]))
    horizon = max(int((cases.stop - origins[stream]).max(initial=1)) for stream, cases in found.items())
    for block, fits in _blocks(unit, every.tolist(), horizon):
        expected = block.anomalies["coming"]
        own = np.array([own_level(*each) for each in zip(fits, expected.mean, block.ahead, strict=True)])
        came = stretches(series, block.origins, horizon)
        misses = block.marginal.anomalies(block.fitted["climate"], came, block.ahead, block.places) - expected.mean
        # From these running sums, the variance of any span's sum is three look-ups.
        summed = expected.covariance(block.fitted["variances"], step.cycle).cumsum(axis=1).cumsum(axis=2)
        summed = np.pad(summed, ((0, 0), (1, 0), (1, 0)))
        for stream, cases in found.items():
            which = np.flatnonzero(due[stream] & np.isin(origins[stream], block.origins))
            rows = block.origins.searchsorted(origins[stream][which])
            inside = (cases.first[which, None] <= block.ahead[rows]) & (block.ahead[rows] < cases.stop[which, None])
            low, high = inside.argmax(axis=1), cases.stop[which] - block.origins[rows]
            spread = np.sqrt(summed[rows, high, high] - 2 * summed[rows, low, high] + summed[rows, low, low])
            cases.own[which] = own[rows].mean(axis=1, where=inside)
            cases.miss[which] = misses[rows].sum(axis=1, where=inside) / spread
    return found


def _blocks(unit: Panel, origins: list[int], horizon: int) -> Iterator[tuple[Block, list[Fitted]]]:
    fits = fits_at(unit, origins) if origins else {}
    for _, alike in groupby(enumerate(fits), lambda each: (each[0] // _ORIGINS_AT_ONCE, fits[each[1]]["indices"])):
        some = [origin for _, origin in alike]
        in_force = [fits[origin] for origin in some]
        yield Block(in_force, unit, np.array(some), horizon), in_force


def basin_with(name: str, indices: Indices) -> Basin | None:
    return next((each for each in basins_of(indices, list(indices)) if each and name in each.names), None)


def index_forecast(basin: Basin, name: str, months: Ints) -> tuple[Floats, Floats]:
    """The index's own forecast in °C, and its (month, factor) errors."""
    column, typical = basin.names.index(name), INDICES[name].typical
    errors = basin.errors_at(months)[..., column] * (months >= basin.first_unknown)[:, None]
    return (basin.at(months)[:, column] + basin.normals[column]) * typical, errors * typical


def span_forecast(basin: Basin, name: str, first: int, stop: int) -> tuple[float, float]:
    """The mean over these months, and its standard deviation."""
    own, errors = (each.mean(axis=0) for each in index_forecast(basin, name, np.arange(first, stop)))
    return float(own), float(np.sqrt(errors @ errors)) + 1e-9


def index_cases(indices: Indices, guidance: Guidance) -> Mapping[Stream, Cases]:
    """For the streams of ocean indices."""

    @cache
    def scored(name: str, issued: int, first: int, stop: int) -> tuple[float, float]:
        known = Panel(Step.MONTH, issued, [], indices=indices).until(issued, index_delay=INDEX_DELAY).indices
        if name not in known or not (basin := basin_with(name, known)):
            return np.nan, np.nan
        own, spread = span_forecast(basin, name, first, stop)
        return own, (indices[name].between(first, stop).mean() - own) / spread

    found = {}
    for stream in (stream for stream in guidance if stream.variable in indices):
        cases = found[stream] = _unscored(Step.MONTH, stream, guidance[stream], INDEX_DELAY)
        spans = np.column_stack([period_of_days(Step.MONTH, cases.issued), cases.first, cases.stop])
        for at, span in enumerate(spans.tolist()):
            cases.own[at], cases.miss[at] = scored(stream.variable, *span)
    return found
