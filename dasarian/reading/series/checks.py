"""Checks on single readings. What cannot be true becomes a gap; what is only suspect is reported and kept."""

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.core.errors import InputError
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
_CELL_NOTES: dict[int, tuple[Kind, str]] = {
    Cell.MISSING: ("missing_code", "a missing-value code: a gap."),
    Cell.TRACE: ("trace", "a trace, too little to measure, or nil: read as 0."),
    Cell.UNREADABLE: ("unreadable", "text where a number belongs: a gap."),
    Cell.DRY: ("blank_rain", "a blank: read as dry (--blank-rain gap undoes this)."),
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
            message = "a minimum above its maximum: both are gaps."
            findings.rows("min_above_max", message, low.rows[in_low[crossed]], site, variable)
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
        problem = f"The {variable.name} of {track.site} seems to be in {unit.name}, not {variable.unit}."
        cure = f"Correct its unit, as with --unit '{variable.name}={unit.name}'. Sites of two units need two files."
        raise InputError(problem, findings.place(track.rows[0]).file, cure)

    def remove(kind: Kind, flagged: Flags, what: str) -> None:
        if flagged.any():
            message = f"{what} ({values[np.argmax(flagged)]:g} {variable.unit}): a gap."
            findings.rows(kind, message, track.rows[flagged], track.site, track.variable)
            values[flagged] = np.nan

    remove("impossible", impossible(values, variable, track.step), "an impossible value")
    remove("impossible", false_zeros(values, variable), "a zero that stands for no reading")
    if variable.name in ("sunshine", "solar_radiation"):
        remove("impossible", _endless_dark(track), "half a year without sun, which stands for no reading")
    if (codes := daily_codes(values, variable, track.step)) is not None:
        remove("missing_code", codes, "a missing-value code")
    if variable.name == "rain" and track.step is Step.HOUR and _is_running_total(values):
        problem = f"The rain of {track.site} rises and stays up, as a running total does."
        cure = "Give the rain of each interval, or leave the column out with --column NAME=ignore."
        raise InputError(problem, findings.place(track.rows[0]).file, cure)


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
        message = "No two rows are a day apart, yet each is read as one day's value (--data-step says otherwise)."
        findings.notes.append(Note("assumed", message, track.site, track.variable))


def _report_never_dry(track: Track, findings: Findings) -> None:
    """Many observers leave a dry day blank, or give it no row."""
    if track.variable != "rain" or track.step is not Step.DAY or (track.values == 0).any():
        return
    if track.days > 20 and np.count_nonzero(track.values > 0) < 0.8 * track.days:
        message = "No day is 0, and many have no number. Those are gaps (--blank-rain dry reads blank cells as 0)."
        findings.notes.append(Note("assumed", message, track.site, track.variable))


def _report_stuck(track: Track, findings: Findings) -> None:
    """Runs of one value far longer than the series' own habit of repeating itself explains."""
    values = track.values
    if len(values) < _STUCK_READINGS:
        return
    same = values[1:] == values[:-1]
    if track.variable in _RESTS_AT_ZERO or track.variable == "humidity":
        same &= values[1:] != (100 if track.variable == "humidity" else 0)
    if not (same[:-8] & same[3:-5] & same[5:-3] & same[8:]).any():  # a quick sign of ten equal readings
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
        more = f" (the longest of {len(stuck)} such runs)" if len(stuck) > 1 else ""
        message = f"The sensor may be stuck: it reads {values[firsts[at]]:.4g} from {start} to {end}{more}. Kept."
        places = (findings.place(track.rows[firsts[at]]),)
        findings.notes.append(Note("stuck", message, track.site, track.variable, None, places, start, end))
