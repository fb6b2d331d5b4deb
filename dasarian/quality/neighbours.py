"""What a rain gauge's neighbours show to be wrong: a wet month of zeros, and readings that are a day out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.series import Series, Site
from dasarian.core.space.network import Network
from dasarian.core.steps import Step

REACH_KM, NEIGHBOURS, FEWEST = 50, 6, 3
# A month without rain is an outage if every neighbour had the first amount, and most had the second.
WET_EVERYWHERE_MM, WET_MOSTLY_MM = 40, 100
# A year's days are out of step if moving them a day raises their correlation with the neighbours' this much, to this.
SHIFT_GAIN, SHIFT_CORRELATION, FEWEST_WET_DAYS = 0.25, 0.5, 25


@dataclass(frozen=True)
class Around:
    """A gauge's record, and its neighbours' values in the same periods, a row each."""

    series: Series
    theirs: Floats
    names: Sequence[str]


def with_neighbours(judged: Sequence[Series], known: Sequence[Series], sites: Mapping[str, Site]) -> Iterator[Around]:
    """Each judged rain record that has enough neighbours of its own step among those `known`."""
    for step in {each.step for each in judged if each.variable == "rain"} - {Step.HOUR}:
        records = {each.site: each for each in known if each.variable == "rain" and each.step is step}
        if len(records) < FEWEST:
            continue
        network = Network(sites[name] for name in records)
        for series in (each for each in judged if each.variable == "rain" and each.step is step and len(each.values)):
            names = [each.site.name for each in network.near(sites[series.site], REACH_KM, NEIGHBOURS, but=series.site)]
            if len(names) >= FEWEST:
                yield Around(
                    series, np.array([records[name].between(series.start, series.end) for name in names]), names
                )


def false_dry_months(around: Around) -> Ints:
    """The months in which the gauge wrote only zeros while it rained hard at all its neighbours."""
    series, values = around.series, around.series.values
    months = periods.periods_of(Step.MONTH, periods.starts_of(series.step, np.arange(series.start, series.end)))
    firsts = np.flatnonzero(np.diff(months, prepend=months[0] - 1))
    zero = (np.add.reduceat(np.nan_to_num(values), firsts) == 0) & (np.add.reduceat(values == 0, firsts) > 0)
    # Only the periods that the gauge reported count, so a neighbour's rain in its gaps says nothing against it.
    theirs = np.add.reduceat(np.where(np.isnan(values), 0, around.theirs), firsts, axis=1)[:, zero]
    reporting, wet = (~np.isnan(theirs)).sum(axis=0), (theirs >= WET_EVERYWHERE_MM).sum(axis=0)
    found = (reporting >= FEWEST) & (wet == reporting) & (2 * (theirs >= WET_MOSTLY_MM).sum(axis=0) > reporting)
    return months[firsts[zero][found]]


def shifted_years(around: Around) -> dict[int, list[int]]:
    """The years whose days match the neighbours' far better when moved, by how many days they are late."""
    series, found = around.series, dict[int, list[int]]()
    if series.step is not Step.DAY:
        return found
    reporting = (~np.isnan(around.theirs)).sum(axis=0)
    theirs = np.nansum(np.sqrt(around.theirs), axis=0) / np.where(reporting >= FEWEST, reporting, np.nan)
    ours, years = (
        np.sqrt(series.values),
        periods.periods_of(Step.MONTH, periods.starts_of(Step.DAY, np.arange(series.start, series.end))),
    )
    years //= 12
    for year in np.unique(years).tolist():
        days = np.flatnonzero(years[2:-2] == year) + 2
        if np.count_nonzero(ours[days] >= 1) < FEWEST_WET_DAYS:
            continue
        # From one day to the next, which takes out the season that all lags share.
        steps = theirs[days] - theirs[days - 1]
        fits = {late: _correlation(ours[days + late] - ours[days + late - 1], steps) for late in (-1, 0, 1)}
        if fits[late := max(fits, key=fits.__getitem__)] >= max(SHIFT_CORRELATION, fits[0] + SHIFT_GAIN):
            found.setdefault(late, []).append(int(periods.label(Step.MONTH, 12 * year)[:4]))
    return found


def _correlation(ours: Floats, theirs: Floats) -> float:
    both = ~np.isnan(ours + theirs)
    ours, theirs = ours[both], theirs[both]
    return float(ours @ theirs / np.sqrt((ours @ ours) * (theirs @ theirs) + 1e-9)) if both.sum() >= 60 else 0.0
