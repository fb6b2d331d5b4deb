"""The one gate: the checks that readings pass, whether they came from a file, a data frame or a request."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, runs_of
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.series import Key, Series, Site
from dasarian.core.steps import Step
from dasarian.core.sun import sun_on
from dasarian.core.variables import EXTREMES, VARIABLES, Unit
from dasarian.quality import screening
from dasarian.quality.findings import Findings, Kind, Question, UnsettledError
from dasarian.quality.ledger import Ledger
from dasarian.quality.record import unit_against
from dasarian.quality.running_totals import without_running_totals
from dasarian.quality.sensors import report_clock, report_stuck
from dasarian.quality.track import DAY_SECONDS, Track
from dasarian.quality.units import doubted_unit, may_be_doubted

_STRAY_DISTANCE = 8 * 365 * DAY_SECONDS
_LONGEST_PERIOD = 33 * DAY_SECONDS  # in any time zone
_FROM_THE_SUN = ("sunshine", "solar_radiation")
_LONGEST_NIGHT = np.timedelta64(185, "D")
_BRIGHTEST_DAY = 600.0  # W/m², just above the top of the atmosphere at the South Pole's midsummer
_WATTS_IN_MJ_A_DAY = 1e6 / DAY_SECONDS


@dataclass(frozen=True)
class Gate:
    """`site` says where a site is, and `stored` gives a series' known record, if it has one.

    What the data settle is put right and noted, and what they do not is asked. An impossible value in a file becomes a
    gap. One in a request is refused, since its sender can mend it, unless a `ledger` follows it.
    """

    findings: Findings
    site: Callable[[str], Site]
    stored: Callable[[Key], Series | None] = lambda key: None
    allow_future: bool = False
    ledger: Ledger | None = None

    def checked(self, tracks: Iterable[Track]) -> list[Track]:
        """A track whose rows are all dropped is left out."""
        dated = (self._without_strays(track if self.allow_future else self._until_today(track)) for track in tracks)
        passed = self._uncrossed([self._screened(track) for track in dated if len(track.times)])
        for track in passed:
            report_stuck(track, self.findings)
            report_clock(track, self.site(track.site), self.findings)
        return passed

    def _until_today(self, track: Track) -> Track:
        if is_long_past(track):
            return track
        limit = first_unobserved(track.step, today_at(self.site(track.site)))
        if track.seconds[-1] < limit:
            return track
        stop = int(track.seconds.searchsorted(limit))
        ahead = stop + np.flatnonzero(~np.isnan(track.values[stop:]))
        if len(ahead):
            first = np.datetime_as_string(track.times[ahead[0]], "D")
            self._note("future", Message("found.future", first=first, yes=True), track, ahead)
            if not track.values[ahead].any():
                track = self._without_placeholders(track, stop)
        return track.only(slice(stop))

    def _without_placeholders(self, track: Track, stop: int) -> Track:
        """Zeros that were typed in advance begin where the observer stopped. A few before today may be dry days."""
        real = np.flatnonzero(abs(track.values[:stop]) > 0)
        first = int(real[-1]) + 1 if len(real) else stop
        if track.seconds[stop] - track.seconds[first] <= 31 * DAY_SECONDS:
            return track
        typed = (np.arange(len(track.values)) >= first) & (np.arange(len(track.values)) < stop)
        return self._removed("future", typed & (track.values == 0), "found.placeholder", track)

    def _without_strays(self, track: Track) -> Track:
        """A row or two, years away from a long record, have a mistyped year."""
        times = track.seconds
        if len(times) < 30 or max(times[2] - times[0], times[-1] - times[-3]) < _STRAY_DISTANCE:
            return track
        near = (times > times[2] - _STRAY_DISTANCE) & (times < times[-3] + _STRAY_DISTANCE)
        self._note("dropped", Message("found.stray_date"), track, ~near)
        return track.only(near)

    def _screened(self, track: Track) -> Track:
        variable, stored = VARIABLES[track.variable], self.stored(track.key)
        if track.variable == "rain":
            track = without_running_totals(self._with_traces(track), self.findings)
        lowest, highest = track.extremes
        low, high = variable.bounds(track.step)
        if stored or may_be_doubted(track.variable, highest, self.site(track.site)):
            self._check_unit(track, stored)
        if highest >= 999 and (codes := screening.daily_codes(track.values, variable, track.step)) is not None:
            self._refuse_if_posted("posted.code", codes, track)
            track = self._removed("missing_code", codes, "found.code_value", track)
        if lowest < low or highest > high or (track.variable in _FROM_THE_SUN):
            track = self._within_limits(track)
        if not variable.sums and lowest <= 0:
            zeros = screening.false_zeros(track.values, variable, stored.values if stored else None)
            if self.ledger:
                self._refuse_if_posted("add.false_zero", zeros, track)
            track = self._removed("impossible", zeros, "found.false_zero", track)
            if track.variable in _FROM_THE_SUN:
                track = self._removed("impossible", _endless_dark(track), "found.endless_dark", track)
        return track

    def _with_traces(self, track: Track) -> Track:
        """PAGASA writes -1 for a trace. A week of them running is an outage, and stays impossible."""
        if track.step is not Step.DAY or np.count_nonzero(traces := track.values == -1) < 2:
            return track
        for first, stop in runs_of(traces).tolist():
            traces[first:stop] = stop - first < 7
        if traces.sum() > len(traces) / 2:
            return track
        self._note("trace", Message("found.minus_one"), track, traces)
        return track.setting(traces, 0)

    def _check_unit(self, track: Track, stored: Series | None) -> None:
        variable = VARIABLES[track.variable]
        if track.unit_known:
            # A file's heading can be wrong, but a request's `unit` is its sender's last word.
            unit = None if self.findings.is_posted(track.rows[0]) else screening.likely_unit(track.values, variable)
        elif stored:
            unit = screening.likely_unit(track.values, variable) or unit_against(stored, track)
        else:
            unit = doubted_unit(track.variable, track.values, track.times, track.step, self.site(track.site))
        if unit:
            raise self._unit_question("quality.other_unit", track, track.values > 0, unit)

    def _within_limits(self, track: Track) -> Track:
        variable, values = VARIABLES[track.variable], track.values
        low, high = variable.bounds(track.step)
        wrong = screening.impossible(values, variable, track.step)
        self._refuse_if_posted("posted.impossible", wrong, track, low=low, high=high)
        if (brightest := self._brightest(track)) is not None:
            wrong, high = wrong | (values > brightest), float(np.max(brightest))
        if not wrong.any():
            return track
        # One value that recurs is a code, and a sensor may read a little past the end of its scale.
        far = wrong & (
            (values < low - 0.05 * (high - low)) | (values > (1.1 * high if brightest is None else brightest))
        )
        far |= (values < -1) & (low == 0)
        count = np.count_nonzero(abs(values) > 0)
        if far.sum() > 0.1 * count and len(np.unique(values[far])) > 3:
            example = values[far][0]
            code = "quality.misfit" if brightest is None else "quality.too_bright"
            raise self._unit_question(code, track, far, None, count=far.sum(), total=count, example=example)
        return self._removed("impossible", wrong, "found.impossible", track)

    def _brightest(self, track: Track) -> Floats | float | None:
        """The most sunshine or radiation that a day can have there and then."""
        if track.variable not in _FROM_THE_SUN or track.step is Step.HOUR:
            return None
        if (latitude := self.site(track.site).latitude) is None and track.variable == "sunshine":
            return None
        if len(track.times) > 1 and np.median(np.diff(track.seconds[:50])) < 0.75 * DAY_SECONDS:
            return None
        if latitude is None:
            return _BRIGHTEST_DAY
        own = periods.periods_of(track.step, track.times)
        ends = (sun_on(latitude, periods.starts_of(track.step, edge)) for edge in (own, own + 1))
        energy, daylight = np.maximum(*map(np.array, ends))
        return daylight + 1 if track.variable == "sunshine" else 20 + _WATTS_IN_MJ_A_DAY * energy

    def _uncrossed(self, tracks: list[Track]) -> list[Track]:
        places = {track.key: at for at, track in enumerate(tracks) if track.variable in EXTREMES}
        for (site, variable), at in places.items():
            other = places.get(Key(site, EXTREMES[1]))
            if variable != EXTREMES[0] or other is None or tracks[at].step is not tracks[other].step:
                continue
            low, high = tracks[at], tracks[other]
            _, in_low, in_high = np.intersect1d(low.times, high.times, assume_unique=True, return_indices=True)
            if (crossed := low.values[in_low] > high.values[in_high]).any():
                self._note("min_above_max", Message("found.crossed"), low, in_low[crossed])
                for place, one in ((at, low), (other, high)):
                    tracks[place] = one.setting(np.isin(one.times, low.times[in_low[crossed]]))
        return tracks

    def _note(self, kind: Kind, message: Message, track: Track, chosen: Any) -> None:
        self.findings.rows(kind, message, track.rows[chosen], track.site, track.variable)

    def _removed(self, kind: Kind, flagged: Flags, code: str, track: Track) -> Track:
        if not flagged.any():
            return track
        value, unit = track.values[flagged.argmax()], VARIABLES[track.variable].unit
        self._note(kind, Message(code, value=value, unit=unit), track, flagged)
        return track.setting(flagged)

    def _refuse_if_posted(self, code: str, flagged: Flags, track: Track, **values: Any) -> None:
        if not self.findings.is_posted(track.rows[0]) or not flagged.any():
            return

        def reason(value: float) -> Message:
            return Message(code, value=value, unit=VARIABLES[track.variable].unit, series=track.key, **values)

        if not self.ledger:
            at = flagged.argmax()
            raise InputError(reason(track.values[at]), self.findings.place(track.rows[at]).named)
        self.ledger.refuse(track, flagged, reason)

    def _unit_question(self, code: str, track: Track, shown: Flags, unit: Unit | None, **values: Any) -> UnsettledError:
        variable, file = VARIABLES[track.variable], self.findings.place(track.rows[shown.argmax()]).file
        suggestion = unit.name if unit else None
        values |= {"site": track.site, "variable": variable.name, "ours": variable.unit, "unit": suggestion}
        message = Message(code, answer={variable.name: suggestion or "UNIT"}, **values)
        choices = tuple(one.name for one in variable.units)
        return UnsettledError.of(message, file, [Question(message, "units", variable.name, choices, suggestion, file)])


def is_long_past(track: Track) -> bool:
    """Whether its last period is over in every time zone."""
    return int(track.seconds[-1]) < time.time() - _LONGEST_PERIOD


def today_at(site: Site) -> date:
    return site.now().date()


@lru_cache(maxsize=32)
def first_unobserved(step: Step, today: date) -> int:
    """In seconds: tomorrow, or the start of the dasarian or month that will not have ended by then."""
    return int(periods.starts_of(step, periods.period_of(step, today + timedelta(days=1))).astype(np.int64))


def _endless_dark(track: Track) -> Flags:
    """The zeros of runs that outlast a polar night."""
    dark = np.flatnonzero(track.values == 0)
    spells, times = np.cumsum(track.values > 0)[dark], track.times[dark]
    firsts, stops = spells.searchsorted(spells), spells.searchsorted(spells, "right")
    found = np.zeros(len(track.values), dtype=bool)
    found[dark] = (times[stops - 1] - times[firsts] > _LONGEST_NIGHT) & (stops - firsts > 6)
    return found
