"""What a rain gauge's neighbours show to be wrong: a wet month of zeros, and readings that are a day out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.arrays import Floats, Ints
from dasarian.core.messages import Message
from dasarian.core.series import Key, Series, Site
from dasarian.core.space.network import Network
from dasarian.core.steps import Step
from dasarian.quality.findings import Findings, Note
from dasarian.quality.plausibility import Span, span_note

REACH_KM, NEIGHBOURS, FEWEST = 50, 6, 3
# A month without rain is an outage if every neighbour had the first amount, and the gauge's usual share of their
# median is the second.
WET_EVERYWHERE_MM, EXPECTED_MM = 50, 120
LEAST_MONTH = 0.6  # of it must have been reported
# A year's days are out of step if moving them a day raises their correlation with the neighbours' this much, to this.
SHIFT_GAIN, SHIFT_CORRELATION, FEWEST_WET_DAYS = 0.25, 0.5, 25
# One storm is a day out if the gauge alone had it, next to a day when the gauge alone had none.
STORM_MM, WET_DAY_MM = 20, 5


def against_neighbours(
    members: Iterable[Series],
    site_of: Callable[[str], Site],
    findings: Findings,
    *,
    kept: bool,
    stored: Callable[[Key], Series | None] = lambda key: None,
) -> dict[Key, list[Span]]:
    """Reports what it finds, and returns the false months, each in periods of its series' own step.

    A month may have begun in the `stored` record. Days that seem shifted are only reported: the neighbours may be the
    ones who date a reading by the morning after.
    """
    rain = [each for each in members if each.variable == "rain" and each.step is not Step.HOUR and len(each.values)]
    if len(rain) <= FEWEST:
        return {}
    spans, given = defaultdict(list), {each.site: each for each in rain}
    whole = [known.updated(aggregate(each, known.step)) if (known := stored(each.key)) else each for each in rain]
    for record, theirs in _with_neighbours(whole, site_of):
        series = given[record.site]
        for month, amount in _false_dry_months(record, theirs):
            first, stop = (periods.containing(Step.MONTH, each, series.step) for each in (month, month + 1))
            if (series.between(first, stop) == 0).any():
                spans[series.key].append((first, stop))
                what = Message("found.dry_among_wet", amount=amount)
                findings.notes.append(span_note(series, (first, stop), what, kept=kept))
    for series, theirs in _with_neighbours([each for each in rain if each.step is Step.DAY], site_of):
        findings.notes += (Note("stuck", each, *series.key) for each in _shifts(series, theirs))
    return dict(spans)


def _with_neighbours(members: list[Series], site_of: Callable[[str], Site]) -> Iterator[tuple[Series, Floats]]:
    """Each record that has enough neighbours of its own step, with their values in its periods, a row each."""
    for step in dict.fromkeys(each.step for each in members):
        records = {each.site: each for each in members if each.step is step and len(each.values)}
        network = Network(map(site_of, records))
        for site in network.sites:
            series, near = records[site.name], network.near(site, REACH_KM, NEIGHBOURS, but=site.name)
            if len(near) >= FEWEST:
                yield series, np.array([records[each.site.name].between(series.start, series.end) for each in near])


def _months(series: Series) -> Ints:
    return periods.periods_of(Step.MONTH, periods.starts_of(series.step, np.arange(series.start, series.end)))


def _false_dry_months(series: Series, theirs: Floats) -> Iterator[tuple[int, float]]:
    """Each month of zeros in which it rained hard at all the neighbours, with their median."""
    values, months = series.values, _months(series)
    firsts = np.flatnonzero(np.diff(months, prepend=months[0] - 1))
    ours, length = np.add.reduceat(np.nan_to_num(values), firsts), {Step.DAY: 30, Step.DASARIAN: 3}.get(series.step, 1)
    zero = (ours == 0) & (np.add.reduceat(values == 0, firsts) >= LEAST_MONTH * length)
    # Only the periods that the gauge reported count, so a neighbour's rain in its gaps says nothing against it.
    totals = np.add.reduceat(np.where(np.isnan(values), 0, theirs), firsts, axis=1)
    reporting = (~np.isnan(totals)).sum(axis=0)
    doubted = zero & (reporting >= FEWEST) & ((totals >= WET_EVERYWHERE_MM).sum(axis=0) == reporting)
    if not doubted.any():
        return
    # A gauge in a rain shadow usually has a small share, and is not doubted.
    others = (reporting > 0) & ~doubted
    usual = (np.nansum(totals[:, others], axis=0) / reporting[others]).sum()
    share = min((ours[others].sum() + EXPECTED_MM) / (usual + EXPECTED_MM), 1)
    for at in np.flatnonzero(doubted).tolist():
        if share * (median := float(np.nanmedian(totals[:, at]))) >= EXPECTED_MM:
            yield int(months[firsts[at]]), median


def _shifts(series: Series, theirs: Floats) -> Iterator[Message]:
    ours, reporting, years = np.sqrt(series.values), (~np.isnan(theirs)).sum(axis=0), _months(series) // 12
    around = np.nansum(np.sqrt(theirs), axis=0) / np.where(reporting >= FEWEST, reporting, np.nan)
    shifted, judged = defaultdict(list), np.ones(len(ours), dtype=bool)
    for year in np.unique(years).tolist():
        days = np.flatnonzero(years[2:-2] == year) + 2
        if np.count_nonzero(ours[days] >= 1) < FEWEST_WET_DAYS:
            continue
        # From one day to the next, which takes out the season that all lags share.
        steps = around[days] - around[days - 1]
        fits = {late: _correlation(ours[days + late] - ours[days + late - 1], steps) for late in (-1, 0, 1)}
        if fits[late := max(fits, key=fits.__getitem__)] >= max(SHIFT_CORRELATION, fits[0] + SHIFT_GAIN):
            shifted[late].append(periods.label(Step.MONTH, 12 * year)[:4])
            judged[years == year] = False
    for late, some in shifted.items():
        yield Message("found.day_late" if late > 0 else "found.day_early", years=some)
    alone = (series.values >= STORM_MM) & (reporting >= FEWEST) & ~(theirs >= 1).any(axis=0) & judged
    missed = (series.values == 0) & ~(theirs < WET_DAY_MM).any(axis=0) & (around**2 >= STORM_MM)
    beside = np.append(missed[1:], False) | np.append(False, missed[:-1])
    if days_out := (series.start + np.flatnonzero(alone & beside)).tolist():
        yield Message("found.storm_day_out", dates=[periods.label(Step.DAY, day) for day in days_out])


def _correlation(ours: Floats, theirs: Floats) -> float:
    both = ~np.isnan(ours + theirs)
    ours, theirs = ours[both], theirs[both]
    return float(ours @ theirs / np.sqrt((ours @ ours) * (theirs @ theirs) + 1e-9)) if both.sum() >= 60 else 0.0
