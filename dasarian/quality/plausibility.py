"""Checks of each series against its own record, month by month: implausible spans and steps in level."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import MEAN_COVERAGE
from dasarian.core.arrays import Floats, Ints, runs_of
from dasarian.core.caching import cached_arrays
from dasarian.core.messages import Message
from dasarian.core.series import Key, Series
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.quality.findings import Findings, Note

Span = tuple[int, int]  # a first period, and the period after the last

LEAST_MONTHS = 60
# A span is implausible only this many robust standard deviations from the rest of the record.
DEVIATIONS = 6.0
# By a normal year's rain in mm: the share of it that no drought goes below. Deserts can have none at all.
LEAST_RAIN_SHARE = ((1000, 0.25), (400, 0.05))
# El Niño has brought coastal Ecuador four or five times its rain. A slip of the decimal mark brings ten.
MOST_RAIN_SHARE = 7.0
# By unit: a departure from normal that weather does not hold for three months running.
LARGEST_DEPARTURE = {"°C": 8.0, "%": 35.0, "hPa": 25.0}
STEP_SIDE_MONTHS = 24
STEP_SIGNIFICANCE = 5.0
# A run of zeros is doubted at these odds, as their log, against so long a failure of the wet season. One month can
# give no more than `_MOST_ODDS_A_MONTH`, and only if it usually brings `WET_MONTH` mm.
ODDS_AGAINST_ZEROS, _MOST_ODDS_A_MONTH, WET_MONTH = 12.0, 7.0, 100.0
# It is left out if it covers this many such months. Two can fail in an extreme year, so those are only reported.
ZERO_MONTHS_LEFT_OUT = 2.25
_MOST_SPANS = 20
_BATCH_VALUES = 1_000_000


def review(members: Sequence[Series], findings: Findings, *, kept: bool) -> dict[Key, list[Span]]:
    """Reports what it finds, and returns the implausible spans, each in periods of its series' own step."""
    spans = defaultdict(list)

    def doubt(series: Series, span: Span, what: Message) -> None:
        spans[series.key].append(span)
        findings.notes.append(span_note(series, span, what, kept=kept))

    for batch in _batches(members):
        is_rain, unit, step = batch[0].variable == "rain", VARIABLES[batch[0].variable].unit, batch[0].step
        first, months = by_month(batch)
        normals = monthly_normals(months)
        months[np.count_nonzero(~np.isnan(months), axis=1) < LEAST_MONTHS] = np.nan
        for row, start, stop, what in _rain_spans(months, normals) if is_rain else _far_spans(months - normals, unit):
            doubt(
                batch[row],
                (
                    periods.containing(Step.MONTH, first + start, step),
                    periods.containing(Step.MONTH, first + stop, step),
                ),
                what,
            )
            months[row, start:stop] = np.nan
        for row in np.flatnonzero(((months == 0) & (normals >= WET_MONTH)).any(axis=1)).tolist() if is_rain else ():
            for span, length in _false_zeros(batch[row], first, months[row], normals[row]):
                if length >= ZERO_MONTHS_LEFT_OUT:
                    doubt(batch[row], span, Message("found.no_rain"))
                else:
                    since, until = _days_of(step, span)
                    message = Message("found.dry_gauge", start=since, end=until)
                    findings.notes.append(Note("stuck", message, *batch[row].key, start=since, end=until))
        for row, at, shift in () if is_rain else _level_steps(months - normals):
            findings.notes.append(_step_note(batch[row], first + at, shift))
    return dict(spans)


def _step_note(series: Series, month: int, shift: float) -> Note:
    since = periods.label(Step.MONTH, month)
    message = Message("found.level_step", month=since[:7], shift=shift, unit=VARIABLES[series.variable].unit)
    return Note("level_step", message, *series.key, start=since)


def _days_of(step: Step, span: Span) -> tuple[str, str]:
    return periods.label(step, span[0])[:10], periods.last_day(step, span[1] - 1)[:10]


def span_note(series: Series, span: Span, what: Message, *, kept: bool) -> Note:
    since, until = _days_of(series.step, span)
    if since[:7] == until[:7]:
        message = Message("found.month_kept" if kept else "found.month_left_out", month=since[:7], what=what, yes=True)
    else:
        code = "found.span_kept" if kept else "found.span_left_out"
        message = Message(code, first=since[:7], last=until[:7], what=what, yes=True)
    return Note("implausible", message, *series.key, start=since, end=until)


def without(series: Series, spans: Sequence[Span]) -> Series:
    if not spans:
        return series
    values = series.values.copy()
    for first, stop in spans:
        values[max(first - series.start, 0) : max(stop - series.start, 0)] = np.nan
    return series.with_values(series.start, values)


def _batches(members: Sequence[Series]) -> Iterator[list[Series]]:
    """Series of one variable and similar years, which are checked as one matrix."""
    alike = defaultdict(list)
    for series in members:
        if len(series.values) < LEAST_MONTHS or (VARIABLES[series.variable].sums and series.variable != "rain"):
            continue
        first, stop = (periods.containing(series.step, edge, Step.MONTH) for edge in (series.start, series.end))
        if stop - first >= LEAST_MONTHS:
            alike[series.variable, series.step, first // 60, stop // 60].append(series)
    for group in alike.values():
        size = max(_BATCH_VALUES // len(group[0].values), 1)
        yield from (group[at : at + size] for at in range(0, len(group), size))


@cached_arrays
def _month_edges(step: Step, first: int, stop: int) -> Ints:
    return periods.periods_of(step, periods.starts_of(Step.MONTH, np.arange(first, stop + 1)))


def by_month(batch: list[Series]) -> tuple[int, Floats]:
    """Whole years of monthly values, from the January of the first. A total is scaled up for a few absent days."""
    step = batch[0].step
    first = periods.containing(step, min(series.start for series in batch), Step.MONTH) // 12 * 12
    stop = periods.containing(step, max(series.end for series in batch) - 1, Step.MONTH) // 12 * 12 + 12
    edges = _month_edges(step, first, stop)
    parts = np.array([series.between(int(edges[0]), int(edges[-1])) for series in batch])
    known, firsts, sizes = ~np.isnan(parts), edges[:-1] - edges[0], np.diff(edges)
    counts = np.add.reduceat(known, firsts, axis=1, dtype=np.int32)
    means = np.add.reduceat(np.where(known, parts, 0), firsts, axis=1) / np.maximum(counts, 1)
    return first, np.where(
        counts >= MEAN_COVERAGE * sizes, means * (sizes if batch[0].variable == "rain" else 1), np.nan
    )


def monthly_normals(months: Floats) -> Floats:
    """The median of each calendar month, repeated for every year."""
    return np.tile(_median(months.reshape(len(months), -1, 12).mT), months.shape[1] // 12)


def _median(values: Floats) -> Floats:
    """Along the last axis, without the gaps; NaN where there is nothing else."""
    ordered = np.sort(values)
    count, size = (ordered == ordered).sum(axis=-1), ordered.shape[-1]
    firsts = np.arange(0, ordered.size, size).reshape(count.shape)
    return (ordered.take(firsts + np.maximum(count - 1, 0) // 2) + ordered.take(firsts + count // 2)) / 2


def _spread(values: Floats) -> Floats:
    return 1.4826 * _median(abs(values - _median(values)[..., None]))


def yearly_shares(rain: Floats, normals: Floats, cover: float = 0.7) -> tuple[Floats, Floats, Floats]:
    """The rain of each twelve months as a share of the usual, the usual year's rain, and each twelve months' usual.

    They count only if the months that are known usually bring this `cover` of the year's rain.
    """

    def running(values: Floats) -> Floats:
        totals = np.cumsum(np.where(np.isnan(rain), 0, values), axis=-1)
        totals[:, 12:] -= totals[:, :-12]
        return totals[:, 11:]

    year, expected = np.nansum(normals[..., :12], axis=-1, keepdims=True), running(normals)
    expected = np.where((expected > cover * year) & (year > 1), expected, np.nan)
    shares = running(rain) / expected
    usual = np.maximum(_median(shares)[..., None], 1e-3)
    return shares / usual, (year * usual)[..., 0], expected * usual


def least_shares(years: Floats) -> Floats:
    """For these usual years' rain. NaN for a desert."""
    least = np.full(len(years), np.nan)
    for year, share in reversed(LEAST_RAIN_SHARE):
        least[years >= year] = share
    return least


def _rain_spans(rain: Floats, normals: Floats) -> Iterator[tuple[int, int, int, Message]]:
    """Years with a share of the normal rain that no drought or flood brings, at a site whose other years are steady."""
    all_shares, years, _ = yearly_shares(rain, normals)
    floors = least_shares(years)
    beyond = (all_shares < floors[:, None]) | ((all_shares > MOST_RAIN_SHARE) & (floors[:, None] > 0))
    for row in np.flatnonzero(beyond.any(axis=1)).tolist():
        logs, suspect = np.log(np.maximum(all_shares[row], 0.01)), beyond[row].copy()
        overlapping = np.convolve(suspect, np.ones(23), "same") > 0
        spread = _spread(np.where(overlapping, np.nan, logs))
        suspect &= (abs(logs) > DEVIATIONS * spread) & (np.count_nonzero(~np.isnan(logs) & ~overlapping) >= 24)
        expected = normals[row] * years[row] / np.nansum(normals[row, :12])
        for _ in range(_MOST_SPANS):
            if not suspect.any():
                break
            worst = int(np.argmax(np.where(suspect, abs(logs), 0)))
            start, stop = _extent(rain[row], expected, worst, dry=logs[worst] < 0)
            suspect[max(start - 11, 0) : stop] = False
            share = np.nansum(rain[row, start:stop]) / expected[start:stop][~np.isnan(rain[row, start:stop])].sum()
            yield row, start, stop, Message("found.rain_share", percent=100 * share)


def _extent(rain: Floats, expected: Floats, worst: int, *, dry: bool) -> Span:
    """The months around the worst year over which the evidence of a fault adds up to most."""
    usual = expected + 1e-3
    evidence = 0.4 * usual - rain if dry else np.minimum(rain - 3 * usual, 2 * usual)
    # A small cost for each month keeps the span from spreading over gaps and the dry season.
    evidence = np.nan_to_num(evidence) - 0.01
    middle = worst + int(np.argmax(evidence[worst : worst + 12]))
    totals = np.append(0, np.cumsum(evidence))
    return int(np.argmin(totals[: middle + 1])), middle + 1 + int(np.argmax(totals[middle + 1 :]))


def _false_zeros(series: Series, first: int, rain: Floats, normals: Floats) -> Iterator[tuple[Span, float]]:
    """Runs without a drop through the heart of the wet season, and how many of its months each covers.

    A real drought lengthens the dry season instead.
    """
    edges = _month_edges(series.step, first, first + len(rain))
    in_season = (normals >= WET_MONTH) & (normals >= np.nanmean(normals))
    doubted = np.flatnonzero((rain == 0) & in_season)
    runs = series.start + runs_of(~(series.values > 0))
    for start, stop in runs[np.unique(runs[:, 0].searchsorted(edges[doubted], "right") - 1).clip(0)].tolist():
        zeros = start + np.flatnonzero(series.between(start, stop) == 0)
        shares = np.histogram(zeros, edges)[0] / np.diff(edges)
        others = np.where(shares > 0, np.nan, rain).reshape(-1, 12)
        months = np.flatnonzero((shares > 0) & in_season & (normals > 0))
        odds = np.array([_odds_against_no_rain(others[:, month % 12]) for month in months])
        if odds @ shares[months] >= ODDS_AGAINST_ZEROS:
            span = max(int(zeros[0]), int(edges[months[0]])), min(int(zeros[-1]) + 1, int(edges[months[-1] + 1]))
            yield span, float(shares[months].sum())


def _odds_against_no_rain(totals: Floats) -> float:
    """For showers that come at random in exponential amounts, the chance of none is exp(-2 mean² / variance)."""
    totals = totals[~np.isnan(totals)]
    if len(totals) < 4:
        return 0.0
    return min(2 * totals.mean() ** 2 / max(totals.var(ddof=1), 1e-9), _MOST_ODDS_A_MONTH)


def _far_spans(departures: Floats, unit: str) -> Iterator[tuple[int, int, int, Message]]:
    if unit not in LARGEST_DEPARTURE or not (abs(departures) > LARGEST_DEPARTURE[unit]).any():
        return
    far = abs(departures) > np.maximum(DEVIATIONS * _spread(departures), LARGEST_DEPARTURE[unit])[:, None]
    for row in np.flatnonzero(far.any(axis=1)).tolist():
        for start, stop in runs_of(far[row]).tolist():
            size = departures[row, start:stop].mean()
            # A shift that lasts for years is a step in level, such as a station's move.
            if 3 <= stop - start < STEP_SIDE_MONTHS and abs(size) > LARGEST_DEPARTURE[unit]:
                yield row, start, stop, Message("found.departure", size=size, unit=unit)


def _level_steps(departures: Floats) -> Iterator[tuple[int, int, float]]:
    """The one split that fits best, if it is larger than the monthly scatter and fits better than a steady trend."""
    known = ~np.isnan(departures)
    count = np.maximum(known.sum(axis=1, keepdims=True), 1)

    def centred(values: Floats) -> Floats:
        return np.where(known, values - np.sum(values, axis=1, where=known, keepdims=True) / count, 0)

    values, months = centred(departures), centred(np.broadcast_to(np.arange(known.shape[1], dtype=float), known.shape))
    before, sums = np.cumsum(known, axis=1), np.cumsum(values, axis=1)
    weights = np.maximum(before * (count - before), 1) / count
    explained = np.where(np.minimum(before, count - before) >= STEP_SIDE_MONTHS, sums**2 / weights, 0)
    best = explained.max(axis=1)
    by_trend = (values * months).sum(axis=1) ** 2 / np.maximum((months**2).sum(axis=1), 1)
    scatter = np.sqrt(np.maximum((values**2).sum(axis=1) - best, 1e-6) / count[:, 0])
    for row in np.flatnonzero((best > by_trend) & (np.sqrt(best) > STEP_SIGNIFICANCE * scatter)).tolist():
        at = int(np.argmax(explained[row]))
        shift = -sums[row, at] / weights[row, at]
        rest = (values[row] - shift * (np.arange(known.shape[1]) > at))[known[row]]
        rest -= rest.mean()
        # Neighbouring months are correlated, which leaves fewer independent ones to show the step.
        memory = np.clip(rest[1:] @ rest[:-1] / max(rest @ rest, 1e-9), 0, 0.95)
        if (
            abs(shift) > scatter[row]
            and best[row] * (1 - memory) / (1 + memory) > (STEP_SIGNIFICANCE * scatter[row]) ** 2
        ):
            yield row, at + 1, float(shift)
