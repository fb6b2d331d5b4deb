"""What only a file's cells can show: codes, blanks that stand for dry days, and blanks that are an outage."""

from dataclasses import replace

import numpy as np

from dasarian.core.arrays import Flags, Floats, runs_of
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.quality.findings import Findings, Kind, Note
from dasarian.quality.track import DAY_SECONDS, Track
from dasarian.reading.options import ReadOptions
from dasarian.reading.parsing.numbers import Cell
from dasarian.reading.series.tracks import CellTrack

# A run of blanks is an outage if, by the same weeks of other years, so many wet days were due in it, and it lasts so
# many days. Where no other year tells, it must last four weeks.
_WET_DAYS_DUE, _SHORTEST_OUTAGE, _SHORTEST_WITHOUT_RECORD = 11, 15, 28
# On days with less chance of rain than this, a blank is dry in any case.
_DRY_SEASON = 0.12
# Air that is drier than this many percent, or by this many points than the season's, bears out a dry spell.
_DRY_AIR, _DRIER_THAN_USUAL = 75, 7
_CELL_NOTES: dict[int, tuple[Kind, Message]] = {
    Cell.MISSING: ("missing_code", Message("found.code")),
    Cell.TRACE: ("trace", Message("found.trace")),
    Cell.UNREADABLE: ("unreadable", Message("found.text")),
    Cell.FLAGGED: ("dropped", Message("found.flagged")),
    Cell.DRY: ("blank_rain", Message("found.blank_rain", answer="gap")),
}


def cells_checked(tracks: list[CellTrack], options: ReadOptions, findings: Findings) -> list[Track]:
    humidity = {track.site: track for track in tracks if track.variable == "humidity"}
    checked: list[Track] = []
    for given in tracks:
        may_be_outage = given.variable == "rain" and given.step is Step.DAY and not options.blank_rain
        track = _without_outages(given, humidity.get(given.site), findings) if may_be_outage else given
        if track.kinds.max() > Cell.BLANK:
            for cell, (kind, message) in _CELL_NOTES.items():
                findings.rows(kind, message, track.rows[track.kinds == cell], track.site, track.variable)
        _report_sparse(track, options, findings)
        _report_never_dry(track, findings)
        checked.append(track)
    return checked


def _without_outages(rain: CellTrack, humidity: Track | None, findings: Findings) -> CellTrack:
    if rain.kinds.max() < Cell.DRY:
        return rain
    runs = runs_of(rain.kinds == Cell.DRY)
    outage = np.zeros(len(rain.values), dtype=bool)
    for first, stop in runs[runs[:, 1] - runs[:, 0] >= _SHORTEST_OUTAGE].tolist():
        outage[first:stop] = _outage_days(rain, humidity, rain.only(slice(first, stop)))
    findings.rows("outage", Message("found.outage", answer="dry"), rain.rows[outage], rain.site, rain.variable)
    return replace(rain, values=np.where(outage, np.nan, rain.values), kinds=np.where(outage, Cell.BLANK, rain.kinds))


def _outage_days(rain: Track, humidity: Track | None, run: Track) -> Flags | bool:
    chance = _in_other_years(rain, np.where(np.isnan(rain.values), np.nan, rain.values > 0), run)
    air = usual_air = np.full(len(chance), np.nan)
    if humidity:
        moist = np.where((humidity.values > 0) & (humidity.values <= 100), humidity.values, np.nan)
        air = moist[humidity.times.searchsorted(run.times).clip(max=len(moist) - 1)]
        usual_air = _in_other_years(humidity, moist, run)
    if np.isnan(chance).mean() > 0.5:
        return len(chance) >= _SHORTEST_WITHOUT_RECORD and not _mean(air) < _DRY_AIR
    due = ~(chance < _DRY_SEASON)
    return due & (np.nansum(chance[due]) >= _WET_DAYS_DUE) & (not _mean((usual_air - air)[due]) > _DRIER_THAN_USUAL)


def _in_other_years(track: Track, values: Floats, run: Track) -> Floats:
    """For each day of the run, the mean of the values within 15 days of its date. NaN where there are few."""
    place, wanted = ((one.seconds / DAY_SECONDS % 365.25).astype(int) for one in (track, run))
    margin = 31 * DAY_SECONDS
    used = ~np.isnan(values) & ((track.seconds < run.seconds[0] - margin) | (track.seconds > run.seconds[-1] + margin))
    counts, totals = (
        np.convolve(np.tile(np.bincount(place[used], weights, 366), 3), np.ones(31), "same")[366 + wanted]
        for weights in (None, values[used])
    )
    return totals / np.where(counts >= 25, counts, np.nan)


def _mean(values: Floats) -> float:
    return float(np.nanmean(values)) if np.isfinite(values).any() else np.nan


def _report_sparse(track: Track, options: ReadOptions, findings: Findings) -> None:
    """Weekly totals, or a lone dasarian, look like single days, and those of quarters or years like single months."""
    if track.step is Step.MONTH and len(track.times) > 3 and np.diff(track.seconds).min() > 80 * DAY_SECONDS:
        findings.notes.append(Note("assumed", Message("found.sparse_months"), track.site, track.variable))
    if track.step is not Step.DAY or options.data_step:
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
