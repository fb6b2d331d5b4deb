"""Lays added readings over a trained record. Where readings of several steps cover a period, the latest batch wins."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import read_only
from dasarian.core.series import Series
from dasarian.core.steps import Step
from dasarian.store.database.added import Kept

# Gives the trained days, unless they cannot reach the day that is named, which saves loading them.
_Days = Callable[[int], Series | None]


def laid_over(under: Series | None, kept: Kept | None) -> Series | None:
    if under is None or kept is None:
        return kept.series if kept else under
    series = under.updated(kept.series)
    read_only(series.values)
    return series


def added_days(own: Mapping[Step, Kept]) -> Kept | None:
    hours = own.get(Step.HOUR)
    return _latest([hours and _coarser(hours, Step.DAY), own.get(Step.DAY)])


def added_periods(own: Mapping[Step, Kept], step: Step, trained_days: _Days) -> Kept | None:
    """At a model's step. The trained days fill the rest of a period in which only some days were added."""
    if step is Step.HOUR:
        return own.get(step)
    days, dasarians = added_days(own), own.get(Step.DASARIAN) if step is Step.MONTH else None
    finer = [days and _coarser(days, step, trained_days), dasarians and _coarser(dasarians, step)]
    return _latest([*finer, own.get(step)])


def _coarser(kept: Kept, step: Step, under: _Days = lambda day: None) -> Kept | None:
    """The periods that the readings touch. Each has the latest of its readings' batches."""
    fine = kept.series
    first, last = (periods.containing(fine.step, period, step) for period in (fine.start, fine.end - 1))
    edges = periods.periods_of(fine.step, periods.starts_of(step, np.arange(first, last + 2)))
    start, stop = int(edges[0]), int(edges[-1])
    values, origins, reach = fine.between(start, stop), np.zeros(stop - start, kept.batches.dtype), fine.end
    origins[fine.start - start : fine.end - start] = kept.batches
    if (gaps := np.isnan(values)).any() and (trained := under(start + int(gaps.argmax()))):
        values, reach = np.where(np.isnan(values), trained.between(start, stop), values), max(reach, trained.end)
    # This stops before a period that the readings have yet to finish.
    coarse = aggregate(fine.with_values(start, values[: reach - start]), step)
    if not len(coarse.values):
        return None
    touched = np.maximum.reduceat(origins, edges[:-1] - start)[: len(coarse.values)]
    batches = np.where(np.isnan(coarse.values), 0, touched)
    return Kept(coarse.with_values(first, read_only(np.where(batches > 0, coarse.values, np.nan))), batches)


def _latest(layers: Iterable[Kept | None]) -> Kept | None:
    """Within one batch, the later layer wins."""
    given = [layer for layer in layers if layer]
    if len(given) < 2:
        return given[0] if given else None
    start, stop = min(each.series.start for each in given), max(each.series.end for each in given)
    values, batches = np.full(stop - start, np.nan), np.zeros(stop - start, given[0].batches.dtype)
    for layer in given:
        span = slice(layer.series.start - start, layer.series.end - start)
        wins = layer.batches >= np.maximum(batches[span], 1)
        values[span][wins], batches[span][wins] = layer.series.values[wins], layer.batches[wins]
    return Kept(given[0].series.with_values(start, read_only(values)), batches)
