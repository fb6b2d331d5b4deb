"""Checks on single readings. What cannot be true becomes a gap; what is only suspect is reported and kept."""

from dataclasses import replace

import numpy as np

from dasarian.arrays import Flags
from dasarian.errors import InputError
from dasarian.reading.report import Findings, Kind, Note
from dasarian.reading.tracks import Track
from dasarian.screening import false_zeros, impossible, likely_unit
from dasarian.steps import Step
from dasarian.variables import VARIABLES

# The fewest equal readings, and the shortest time, that count as a stuck sensor.
_STUCK_READINGS = 10
_STUCK_TIME = np.timedelta64(1, "D")
_CHANCE_OF_FALSE_ALARM = 1e-6
_RESTS_AT_ZERO = ("rain", "rain_rate", "sunshine", "solar_radiation", "evaporation")


def checked(tracks: list[Track], findings: Findings) -> list[Track]:
    by_key = {(track.site, track.variable): _possible(track, findings) for track in tracks}
    for (site, variable), low in by_key.items():
        if variable == "temperature_min" and (high := by_key.get((site, "temperature_max"))):
            _, in_low, in_high = np.intersect1d(low.times, high.times, assume_unique=True, return_indices=True)
            crossed = low.values[in_low] > high.values[in_high]
            message = "a minimum above its maximum: both are gaps."
            findings.rows("min_above_max", message, low.rows[in_low[crossed]], site, variable)
            low.values[in_low[crossed]] = high.values[in_high[crossed]] = np.nan
    for track in by_key.values():
        _report_stuck(track, findings)
    return list(by_key.values())


def _possible(track: Track, findings: Findings) -> Track:
    variable, values = VARIABLES[track.variable], track.values.copy()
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
    if variable.sums and track.step is Step.DAY:
        remove("missing_code", (values == 999) | (values == 999.9), "a missing-value code")
    return replace(track, values=values)


def _report_stuck(track: Track, findings: Findings) -> None:
    """Runs of one value far longer than the series' own habit of repeating itself explains."""
    values = track.values
    same = values[1:] == values[:-1]
    if track.variable in _RESTS_AT_ZERO or track.variable == "humidity":
        same &= values[1:] != (100 if track.variable == "humidity" else 0)
    if np.count_nonzero(same) < _STUCK_READINGS - 1:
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
        count = int((repeats[stuck] + 1).sum())
        findings.notes.append(Note("stuck", message, track.site, track.variable, count, places, start, end))
