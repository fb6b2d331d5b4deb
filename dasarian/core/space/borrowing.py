"""A short or broken record borrows the years that it lacks from its neighbours.

A model that is fitted to the longer record learns the climate and the ties to the oceans from all of it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.series import Key, Lender, Panel, Series, Site
from dasarian.core.space.network import REACH_KM, Near, Network, by_distance, is_located
from dasarian.core.space.records import lapse, point_record, raised
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES

LONG_YEARS = 15  # a record of this many borrows nothing
LENDER_YEARS = 8
LONGER_BY = 1.5  # than the borrower's record
# How many years of its own it takes for a gauge's difference from its neighbours to be half believed.
_DOUBT_YEARS = {True: (1.0, 8.0), False: (0.02, 1.0)}  # by whether it sums: over the year, and season by season
_SEASON_MONTHS = 1.5
_MOST_RATIO = 4.0


def years_of(record: Series) -> float:
    return np.count_nonzero(~np.isnan(record.values)) / record.step.cycle


def is_short(record: Series) -> bool:
    return record.step in (Step.DASARIAN, Step.MONTH) and 0 < years_of(record) < LONG_YEARS


class Lenders:
    """Finds the neighbours of short records among `records`. A network is built only when a record needs it."""

    def __init__(self, records: Mapping[Key, Series], site_of: Callable[[str], Site]) -> None:
        self._records, self._site_of = records, site_of
        self._years: dict[tuple[str, int], dict[str, float]] = {}
        self._networks: dict[tuple[str, int, int], Network] = {}

    def of(self, members: Iterable[Series], end: int) -> dict[Key, list[Lender]]:
        """For each that has any. Only what came before `end` counts."""
        located = (each for each in members if len(self._records) > 1 and is_located(self._site_of(each.site)))
        return {each.key: found for each in located if is_short(each) and (found := self._near(each, end))}

    def _near(self, record: Series, end: int) -> list[Lender]:
        variable, least = record.variable, max(LENDER_YEARS, int(np.ceil(LONGER_BY * years_of(record))))
        if (variable, end) not in self._years:
            alike = (each for each in self._records.values() if each.variable == variable)
            self._years[variable, end] = {each.site: years_of(each.until(end)) for each in alike}
        if (variable, end, least) not in self._networks:
            names = (name for name, years in self._years[variable, end].items() if years >= least)
            self._networks[variable, end, least] = Network(map(self._site_of, names))
        found = self._networks[variable, end, least].near(self._site_of(record.site), REACH_KM, but=record.site)
        return [Lender(each.site, each.km, self._records[Key(each.site.name, variable)]) for each in found]


def lenders_in(panel: Panel) -> dict[Key, list[Lender]]:
    return Lenders({each.key: each for each in panel.series}, panel.sites.__getitem__).of(panel.series, panel.end)


def loan_for(site: Site, record: Series, lenders: Sequence[Lender]) -> dict[str, Any] | None:
    """Estimates for the record's gaps, from what the neighbours had seen by its end, as plain values.

    The last year's gaps stay gaps, so that nothing recent is taken for an observation.
    """
    known = {each.site.name: each.record.until(record.end) for each in lenders}
    near = [Near(each.site, each.km) for each in lenders if years_of(known[each.site.name]) >= 2]
    if not near or (last := record.last_observed) is None:
        return None
    # A neighbour on the same spot would leave the others no say in its own gaps.
    near, weights = by_distance([Near(each.site, max(each.km, near[-1].km / 4)) for each in near])
    records = [raised(known[each.site.name], lapse(record.variable, each.site, site)) for each in near]
    estimate = point_record(record.key, records, weights)
    values = _fitted_to(record, estimate)[: max(last + 1 - record.step.cycle - estimate.start, 0)]
    if np.isnan(values).all():
        return None
    return {"start": estimate.start, "values": values.round(2), "sites": [each.site.name for each in near]}


def with_loan(record: Series, loan: dict[str, Any]) -> Series:
    """The gauge's own values stand wherever it has them."""
    return record.with_values(loan["start"], loan["values"]).updated(record).until(record.end)


def lengthened(unit: Panel) -> tuple[Panel, dict[str, Any] | None]:
    """A unit of one series with what it borrows, and that loan."""
    record = unit.series[0]
    if (loan := loan_for(unit.sites[record.site], record, unit.lenders.get(record.key, ()))) is None:
        return unit, None
    return replace(unit, series=[with_loan(record, loan)]), loan


def _fitted_to(record: Series, estimate: Series) -> Floats:
    """The estimate, moved towards what the gauge itself has shown in the periods that they share."""
    cycle, variable = record.step.cycle, VARIABLES[record.variable]
    own, places = record.between(estimate.start, estimate.end), np.arange(estimate.start, estimate.end) % cycle
    seen = ~np.isnan(estimate.values)
    shared = seen & ~np.isnan(own)
    ours, theirs = (np.bincount(places[shared], each[shared], cycle) for each in (own, estimate.values))
    apart = np.abs(np.subtract.outer(np.arange(cycle), np.arange(cycle)))
    season = np.exp(-0.5 * (np.minimum(apart, cycle - apart) / (_SEASON_MONTHS * cycle / 12)) ** 2)
    whole, seasonal = _DOUBT_YEARS[variable.sums]
    if variable.sums:
        counts = np.maximum(np.bincount(places[seen], minlength=cycle), 1)
        usual = np.bincount(places[seen], estimate.values[seen], cycle) / counts + 1e-9
        ratio = (ours.sum() + whole * usual.sum()) / (theirs.sum() + whole * usual.sum())
        doubt = seasonal * season @ (usual + 0.1 * usual.mean())
        ratios = ((season @ ours + doubt * ratio) / (season @ theirs + doubt)).clip(1 / _MOST_RATIO, _MOST_RATIO)
        values = estimate.values * ratios[places]
    else:
        counts = np.bincount(places[shared], minlength=cycle)
        offset, doubt = (ours - theirs).sum() / (counts.sum() + whole * cycle), seasonal * season.sum(axis=1)
        values = estimate.values + ((season @ (ours - theirs) + doubt * offset) / (season @ counts + doubt))[places]
    return values.clip(*variable.bounds(record.step))
