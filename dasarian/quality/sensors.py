"""Faults of an instrument that are reported, while its readings are kept."""

import numpy as np

from dasarian.core.arrays import runs_of
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.quality.findings import Findings, Note
from dasarian.quality.track import Track

# The fewest equal readings, and the shortest time, that count as a stuck sensor.
_STUCK_READINGS = 10
_STUCK_TIME = np.timedelta64(1, "D")
_CHANCE_OF_FALSE_ALARM = 1e-6
_RESTS_AT_ZERO = ("rain", "rain_rate", "sunshine", "solar_radiation", "evaporation", "cooling_degree_days")
_WEEK_HOURS = 7 * 24


def report_stuck(track: Track, findings: Findings) -> None:
    """Runs of one value far longer than the series' own habit of repeating itself explains."""
    values = track.values
    if len(values) < _STUCK_READINGS or not track.step.finer_than(Step.DASARIAN):
        return
    same = values[1:] == values[:-1]
    if track.variable == "rain" and same.all():  # the same rain throughout is a what-if
        return
    if track.variable in _RESTS_AT_ZERO or track.variable.startswith("humidity"):
        same &= values[1:] != (100 if track.variable.startswith("humidity") else 0)
    if not (same[:-8] & same[3:-5] & same[5:-3] & same[8:]).any():  # any run of ten passes this cheap test
        return
    firsts, lasts = runs_of(same).T
    repeats = lasts - firsts
    long = (repeats >= _STUCK_READINGS - 1) & (track.times[lasts] - track.times[firsts] >= _STUCK_TIME)
    if not long.any():
        return
    # The chance that a run goes on, learnt from the other runs. Coarse readings, such as whole m/s, repeat often.
    others = repeats.sum() - repeats
    goes_on = (others + 1) / (others + len(repeats) + 2)
    stuck = np.flatnonzero(long & (len(repeats) * goes_on**repeats < _CHANCE_OF_FALSE_ALARM))
    if len(stuck):
        at = stuck[np.argmax(repeats[stuck])]
        start, end = np.datetime_as_string(track.times[[firsts[at], lasts[at]]], "D").tolist()
        code = "found.stuck_often" if len(stuck) > 1 else "found.stuck"
        message = Message(code, value=values[firsts[at]], start=start, end=end, runs=len(stuck))
        places = (findings.place(track.rows[firsts[at]]),)
        findings.notes.append(Note("stuck", message, track.site, track.variable, None, places, start, end))


def report_clock(track: Track, site: Site, findings: Findings) -> None:
    """Weeks in which the day's warmest hour is at night: the clock is in another zone, or has a.m. for p.m."""
    if track.variable != "temperature" or track.step is not Step.HOUR or abs(site.latitude or 0) > 60 or track.days < 5:
        return
    stride = max(int(len(track.values) / track.days / 24), 1)
    hours, values = track.seconds[::stride] // 3600, track.values[::stride]
    known = ~np.isnan(values)
    weeks = (hours[known] - hours[0]) // _WEEK_HOURS
    cells = 24 * weeks + hours[known] % 24
    size = 24 * (int(hours[-1] - hours[0]) // _WEEK_HOURS + 1)
    counts = np.bincount(cells, minlength=size).reshape(-1, 24)
    means = np.bincount(cells, values[known], size).reshape(-1, 24) / np.maximum(counts, 1)
    # The daily wave of each week: its angle is the warmest hour, and its length half the day's range.
    waves = (means * np.exp(2j * np.pi * np.arange(24) / 24)).mean(axis=1) * 2
    warmest = np.angle(waves) * 12 / np.pi % 24
    wrong = np.flatnonzero((counts.min(axis=1) >= 4) & (abs(waves) > 1.5) & ((warmest > 21) | (warmest < 8)))
    if len(wrong):
        edges = 3600 * (hours[0] + _WEEK_HOURS * np.array([wrong[0], wrong[-1] + 1]))
        start, end = np.datetime_as_string(np.minimum(edges, track.seconds[-1]).astype("datetime64[s]"), "D").tolist()
        message = Message("found.clock", start=start, end=end, hour=int(warmest[wrong[len(wrong) // 2]]))
        findings.notes.append(Note("clock", message, track.site, None, None, (), start, end))
