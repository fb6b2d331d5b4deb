"""Rain that is given as a total since midnight, or since the dasarian, month or year began."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.quality.findings import Findings
from dasarian.quality.track import DAY_SECONDS, Track

# The evidence of a running total, as a log of odds, when a wet reading is followed by more, by less, or by the same.
# Real rain dies down as often as it builds up, and seldom repeats any but the smallest amounts.
_RISE, _FALL, _HOLD, _SMALL_HOLD, _SMALL = 1.0, -4.0, 2.5, 0.25, 2.0
# What it takes for a whole record, and for a stretch inside a longer one, where chance has more tries.
_WHOLE, _STRETCH = 11, 30
_NOISE = 0.003  # mm, of packed numbers


def without_running_totals(track: Track, findings: Findings) -> Track:
    """Undoes them where their restarts follow the calendar, and refuses them where they do not."""
    if len(track.values) < 8 or _falls_too_often(track):
        return track
    # Codes and impossible values are no part of a total. They stay as they are, for the checks that follow.
    given, odd = track, (track.values < 0) | (track.values > 1e9) | (track.values == 999) | (track.values == 999.9)
    track = usable = given.setting(odd) if odd.any() else given
    known = np.flatnonzero(~np.isnan(track.values))
    values = track.values if len(known) == len(track.values) else track.values[known]
    changes, wet = values[1:] - values[:-1], values[:-1] > _NOISE
    rises, falls = wet & (changes > _NOISE), changes < -_NOISE
    holds = wet & ~rises & ~falls
    evidence = _RISE * rises + _FALL * falls + holds * np.where(values[1:] >= _SMALL, _HOLD, _SMALL_HOLD)
    stretches = [(0, len(evidence))] if evidence.sum() >= _WHOLE else []
    if not stretches or falls.sum() > rises.sum():
        stretches = [*_stretches(evidence, 0, len(evidence))] or stretches
    for first, stop in stretches:
        if _builds_up(track, known[first : stop + 1], changes[first:stop], rises[first:stop]):
            track = _undone(
                track, int(known[first]), int(known[stop]), known[1:][first:stop][falls[first:stop]], findings
            )
    return given if track is usable else replace(track, values=np.where(odd, given.values, track.values))


def _falls_too_often(track: Track) -> bool:
    """Whether a short track lacks the evidence even if all its changes but the falls were the most telling kind."""
    if len(track.values) > _STRETCH or track.extremes[0] < 0 or track.extremes[1] >= 999:
        return False
    # A gap hides a change, which then counts among the others.
    falls = sum(after - before < -_NOISE for before, after in pairwise(track.values.tolist()))
    most = _HOLD * (len(track.values) - 1 - falls)
    return most < _STRETCH and most + _FALL * falls < _WHOLE


def _stretches(evidence: Floats, first: int, stop: int) -> Iterator[tuple[int, int]]:
    """The stretch with most evidence, and then those on either side of it."""
    waiting = [(first, stop)]
    while waiting:
        first, stop = waiting.pop()
        totals = np.append(0, np.cumsum(evidence[first:stop]))
        gains = totals - np.minimum.accumulate(totals)
        if gains[end := int(gains.argmax())] >= _STRETCH:
            start = int(np.flatnonzero(gains[:end] == 0)[-1])
            yield first + start, first + end
            waiting += [(first, first + start), (first + end, stop)]


def _builds_up(track: Track, places: Ints, changes: Floats, rises: Flags) -> bool:
    """Totals that were spread evenly over their days hold too, but fall as often as they rise. A count rises evenly."""
    if np.count_nonzero(changes > _NOISE) <= 1.4 * np.count_nonzero(changes < -_NOISE) or rises.sum() < 3:
        return False
    steps = changes[changes > _NOISE]
    # A smooth seasonal curve rises for months, but rain comes by fits and starts.
    if np.median(abs(np.diff(steps))) < 0.2 * np.median(steps) and not (changes == 0).any():
        return False
    # A bucket's tips repeat, but ten days' rain seldom does. A few levels that recur are a typical year, typed in.
    if len(np.unique(steps.round(2))) < (2 if track.step.finer_than(Step.DASARIAN) else min(len(steps) / 2, 12)):
        return False
    spans = periods.periods_of(
        Step.DASARIAN if track.step is Step.DAY and not track.is_log else track.step, track.times[places]
    )
    return track.step is not Step.DAY or track.is_log or bool((rises & (np.diff(spans) == 0)).any())


def _undone(track: Track, first: int, last: int, falls: Ints, findings: Findings) -> Track:
    seconds, values = track.seconds, track.values
    spacing = int(np.median(np.diff(seconds[first : last + 1])))
    slack = 1.5 * spacing if track.step.finer_than(Step.DASARIAN) else 1.2 * spacing
    is_stretch = first > 0 or last < len(values) - 1
    previous = (known := np.flatnonzero(~np.isnan(values)))[known.searchsorted(falls) - 1]
    fitting = (
        (span, groups, before)
        for span, (groups, before) in _restarts(track, falls, spacing, is_stretch)
        if (np.mean(groups[falls] == groups[previous]) <= 0.1 if len(falls) else groups[first] == groups[last])
    )
    if not (found := next(fitting, None)):
        # By day or coarser, a few rises among repeated values are no proof without a calendar to bear them out.
        if spacing >= DAY_SECONDS and np.count_nonzero(np.diff(values[first : last + 1]) > 0) < 4 * len(falls) + 8:
            return track
        raise InputError("quality.running_total", findings.place(track.rows[first]).named, site=track.site)
    span, groups, before = found
    inside = (
        (groups >= groups[first]) & (groups <= groups[last]) if span != "ever" else _between(len(values), first, last)
    )
    opens = groups != before
    follows = np.append(False, np.diff(seconds) <= slack)
    amounts = np.where(opens, values, np.where(follows, np.diff(values, prepend=np.nan), np.nan))
    # A total that is still 0 shows a dry period, whatever went missing before it.
    amounts = np.where(values == 0, 0, np.where(amounts < -_NOISE, np.nan, amounts.clip(0).round(6)))
    message = Message("found.running_total", span=span)
    findings.rows("running_total", message, track.rows[inside], track.site, track.variable)
    return replace(track, values=np.where(inside, amounts, values))


def _between(count: int, first: int, last: int) -> Flags:
    return (np.arange(count) >= first) & (np.arange(count) <= last)


def _restarts(track: Track, falls: Ints, spacing: int, is_stretch: bool) -> Iterator[tuple[str, tuple[Ints, Ints]]]:
    """Each calendar of restarts, the rarest first: the span of each reading, and of the one that is due before it."""
    by_period = not track.step.finer_than(Step.DASARIAN)
    own = periods.periods_of(track.step, track.times)
    times = periods.starts_of(track.step, own) if by_period else track.times
    earlier = periods.starts_of(track.step, own - 1) if by_period else times - np.timedelta64(spacing, "s")
    both = np.array([times, earlier])
    # The hour of a restart, and its month, are those at which most falls are seen.
    hour = _commonest(track.seconds[falls] % DAY_SECONDS) if spacing < 0.75 * DAY_SECONDS else 0
    both -= np.timedelta64(max(hour - spacing // 2, 0), "s")
    months = periods.periods_of(Step.MONTH, both)
    calendars = {
        "ever": 0 * months,
        "year": (months - _commonest(months[0, falls] % 12)) // 12,
        "month": months,
        "dasarian": periods.periods_of(Step.DASARIAN, both),
        "day": periods.periods_of(Step.DAY, both),
    }
    spans = [span for span in calendars if span in ("ever", "year") or track.step.finer_than(Step(span))]
    if spacing < 0.75 * DAY_SECONDS and "day" not in spans:
        spans.append("day")
    # With no restart to go by, it is the shortest span that holds the readings, if they fill it or lie among others.
    if not len(falls):
        spans = [
            span
            for span in reversed(spans)
            if is_stretch or calendars[span][0, 0] != calendars[span][1, 0] or span == "ever"
        ]
    elif len(falls) == 1 and track.days < 300:
        spans = [span for span in spans if span != "year"]
    return ((span, tuple(calendars[span])) for span in spans)


def _commonest(numbers: Ints) -> int:
    distinct, counts = np.unique(numbers, return_counts=True)
    return int(distinct[counts.argmax()]) if len(numbers) else 0
