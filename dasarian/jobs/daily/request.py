"""What a request may ask of the days."""

from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from dasarian.classes.daily_onset import DailyRule
from dasarian.daily.spells import WET_DAY
from dasarian.jobs.flags import Flag, amounts_typed, windows_typed
from dasarian.jobs.request import Moment, Name, Number, Request, VariableName

# The paths that come as days where `samples` does not say.
DEFAULT_PATHS = 100
_MOST_EVENTS = 20


class DayWindow(Request):
    name: Name = "window"
    start: Moment = Field(description="Its first day. Days before the forecast are the observed ones.")
    end: Moment = Field(description="Its last day.")


_Window = Annotated[
    Annotated[Literal["period", "month", "season", "year"], Tag("<kind>")] | Annotated[DayWindow, Tag("<window>")],
    Discriminator(lambda item: "<window>" if isinstance(item, dict | DayWindow) else "<kind>"),
]
_WINDOW_HELP = "For --dry-spell and --day-over: period, month (the default), season, year, or NAME=START..END."


class DayFields(Request):
    daily: bool = Field(
        False, description=f"Give the paths as days too: `samples` of them, or {DEFAULT_PATHS}. Adds the daily onset."
    )
    dry_spells: Annotated[list[Annotated[int, Field(ge=1, le=366)]] | None, Flag("--dry-spell", "DAYS")] = Field(
        None, max_length=_MOST_EVENTS, description="The lengths of dry spell to give the chance of, in each window."
    )
    day_thresholds: Annotated[
        dict[VariableName, Annotated[list[Number], Field(max_length=_MOST_EVENTS)]] | None,
        Flag("--day-over", "VARIABLE=AMOUNT", parse=amounts_typed, repeated=True),
    ] = Field(None, description="By variable, the amounts to give the chance of a day above, in each window.")
    windows: Annotated[list[_Window] | None, Flag("--window", "KIND", _WINDOW_HELP, windows_typed, repeated=True)] = (
        Field(None, max_length=50, description="For `dry_spells` and `day_thresholds`. Default: each month.")
    )
    wet_day: Annotated[float, Flag(metavar="MM")] = Field(WET_DAY, ge=0.1, le=50, description="A day with less is dry.")

    @property
    def asks_risks(self) -> bool:
        return bool(self.dry_spells or self.day_thresholds)

    @property
    def asks_days(self) -> bool:
        return bool(self.daily or self.dry_spells or self.day_thresholds or self.windows)


_Days = Annotated[int, Flag(metavar="DAYS")]


class DailyOnsetFields(Request):
    """The settings of the onset that `daily` adds."""

    daily_onset_rain: Annotated[float, Flag(metavar="MM")] = Field(
        DailyRule.rain, gt=0, le=500, description="The rain that makes the daily onset."
    )
    daily_onset_days: _Days = Field(DailyRule.days, ge=1, le=30, description="The days that this rain may take.")
    daily_onset_spell: _Days = Field(DailyRule.spell, ge=1, le=90, description="The longest dry spell that may follow.")
    daily_onset_within: _Days = Field(DailyRule.within, ge=0, le=90, description="The days searched for a longer one.")
    daily_onset_from: Annotated[Moment | None, Flag(metavar="MM-DD")] = Field(
        None, description="Its earliest date, as 11-01. Default: a month before the rains are due."
    )
