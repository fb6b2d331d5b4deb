"""Checks on single readings. What cannot be true becomes a gap; what is only suspect is reported and kept."""

from typing import Any

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.quality.screening import daily_codes, false_zeros, impossible, likely_unit
from dasarian.reading.parsing.numbers import Cell
from dasarian.reading.report import Findings, Kind, Note
from dasarian.reading.series.tracks import Track

# The fewest equal readings, and the shortest time, that count as a stuck sensor.
_STUCK_READINGS = 10
_STUCK_TIME = np.timedelta64(1, "D")
_CHANCE_OF_FALSE_ALARM = 1e-6
_LONGEST_NIGHT = np.timedelta64(185, "D")
_RESTS_AT_ZERO = ("rain", "rain_rate", "sunshine", "solar_radiation", "evaporation", "cooling_degree_days")
_CELL_NOTES: dict[int, tuple[Kind, Message]] = {
    Cell.MISSING: ("missing_code", Message("found.code")),
    Cell.TRACE: ("trace", Message("found.trace")),
    Cell.UNREADABLE: ("unreadable", Message("found.text")),
    Cell.FLAGGED: ("dropped", Message("found.flagged")),
    Cell.DRY: ("blank_rain", Message("found.blank_rain", answer="gap")),
}


def check(tracks: list[Track], findings: Findings) -> None:
    """Sets the gaps in the tracks' own arrays."""
    by_key = {(track.site, track.variable): track for track in tracks}
    for track in tracks:
        _screen(track, findings)
    for (site, variable), low in by_key.items():
        if variable == "temperature_min" and (high := by_key.get((site, "temperature_max"))):
            _, in_low, in_high = np.intersect1d(low.times, high.times, assume_unique=True, return_indices=True)
            crossed = low.values[in_low] > high.values[in_high]
            findings.rows("min_above_max", Message("found.crossed"), low.rows[in_low[crossed]], site, variable)
            low.values[in_low[crossed]] = high.values[in_high[crossed]] = np.nan
    for track in tracks:
        _report_stuck(track, findings)
        _report_sparse(track, findings)
        _report_never_dry(track, findings)


def _screen(track: Track, findings: Findings) -> None:
    variable, values = VARIABLES[track.variable], track.values
    for cell, (kind, message) in _CELL_NOTES.items() if track.kinds.max() > Cell.BLANK else ():
        findings.rows(kind, message, track.rows[track.kinds == cell], track.site, track.variable)
    if unit := likely_unit(values, variable):
        values_of: dict[str, Any] = {
            "variable": variable.name,
            "site": track.site,
            "unit": unit.name,
            "ours": variable.unit,
        }
        file = findings.place(track.rows[0]).file
        raise InputError("read.site_unit", file, answer={variable.name: unit.name}, **values_of)

    def remove(kind: Kind, flagged: Flags, code: str) -> None:
        if flagged.any():
            message = Message(code, value=values[np.argmax(flagged)], unit=variable.unit)
            findings.rows(kind, message, track.rows[flagged], track.site, track.variable)
            values[flagged] = np.nan

    remove("impossible", impossible(values, variable, track.step), "found.impossible")
    remove("impossible", false_zeros(values, variable), "found.false_zero")
    if variable.name in ("sunshine", "solar_radiation"):
        remove("impossible", _endless_dark(track), "found.endless_dark")
    if (codes := daily_codes(values, variable, track.step)) is not None:
        remove("missing_code", codes, "found.code_value")
    if variable.name == "rain" and track.step is Step.HOUR and _is_running_total(values):
        raise InputError("read.running_total", findings.place(track.rows[0]).file, site=track.site)


def _endless_dark(track: Track) -> Flags:
    """The zeros of runs that outlast a polar night."""
    dark = np.flatnonzero(track.values == 0)
    spells, times = np.cumsum(track.values > 0)[dark], track.times[dark]
    firsts, stops = spells.searchsorted(spells), spells.searchsorted(spells, "right")
    found = np.zeros(len(track.values), dtype=bool)
    found[dark] = (times[stops - 1] - times[firsts] > _LONGEST_NIGHT) & (stops - firsts > 6)
    return found


def _is_running_total(rain: Floats) -> bool:
    """Real showers die down as often as they build up, and do not hold one amount for hours."""
    changes = np.diff(rain)[rain[:-1] > 0]
    rises, holds, falls = (np.count_nonzero(flags) for flags in (changes > 0, changes == 0, changes < 0))
    return bool(rises >= 5 and rises > 1.5 * falls and holds > 2 * (rises + falls))


def _report_sparse(track: Track, findings: Findings) -> None:
    """Weekly totals, or a lone dasarian, look like single days."""
    if track.step is not Step.DAY:
        return
    if len(track.times) == 1 or (
        track.days > 4 * len(track.times) and np.diff(track.times).min() > np.timedelta64(1, "D")
    ):
        findings.notes.append(Note("assumed", Message("found.sparse"), track.site, track.variable))


def _report_never_dry(track: Track, findings: Findings) -> None:
    """Many observers leave a dry day blank, or give it no row."""
    if track.variable != "rain" or track.step is not Step.DAY or (track.values == 0).any():
        return
    if track.days > 20 and np.count_nonzero(track.values > 0) < 0.8 * track.days:
        findings.notes.append(Note("assumed", Message("found.never_dry", answer="dry"), track.site, track.variable))


def _report_stuck(track: Track, findings: Findings) -> None:
    """Runs of one value far longer than the series' own habit of repeating itself explains."""
    values = track.values
    if len(values) < _STUCK_READINGS:
        return
    same = values[1:] == values[:-1]
    if track.variable in _RESTS_AT_ZERO or track.variable == "humidity":
        same &= values[1:] != (100 if track.variable == "humidity" else 0)
    if not (same[:-8] & same[3:-5] & same[5:-3] & same[8:]).any():  # any run of ten passes this cheap test
        return
    firsts, lasts = np.flatnonzero(np.diff(same, prepend=False, append=False)).reshape(-1, 2).T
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
