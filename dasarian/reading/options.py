"""What a user can tell the reader, and how much it accepts."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dasarian.core.errors import InputError
from dasarian.core.steps import Step

_NAMED_OFFSETS = {"utc": 0.0, "gmt": 0.0, "z": 0.0, "wib": 7.0, "wita": 8.0, "wit": 9.0}
_OFFSET = re.compile(r"(?:utc|gmt)?\s*([+-]?)(\d\d?)(?::?([0-5]\d)|(\.\d+))?")


@dataclass(frozen=True)
class Limits:
    """Totals over the files of one reading."""

    files: int = 100_000
    size: int = 2 << 30
    unpacked_size: int = 4 << 30
    rows: int = 50_000_000
    cells: int = 400_000_000
    periods: int = 200_000_000


class ReadOptions(BaseModel):
    """Answers to what the files leave open."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)

    columns: dict[str, str] = Field(
        default={}, description="What a column holds, by its name. `NAME#2` is the second column of that name."
    )
    units: dict[str, str] = Field(
        default={}, description="The unit of a variable, or of a column. `FILE:NAME` is for one file."
    )
    unit_system: Literal["metric", "us"] | None = Field(default=None, description="For units that are not stated.")
    site: str | None = Field(default=None, min_length=1, description="The name of the one site in the files.")
    variable: str | None = Field(default=None, description="The variable, in a table that does not name it.")
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    data_step: Step | None = Field(default=None, description="What a row covers, where the dates do not show it.")
    decimal: Literal[".", ","] | None = Field(default=None, description="The decimal mark, for numbers like 1,234.")
    timezone: str | None = Field(default=None, description="The site's zone, such as `+7` or `Asia/Jakarta`.")
    missing: list[str] = Field(default=[], description="More codes that stand for a missing value.")
    blank_rain: Literal["dry", "gap"] | None = Field(
        default=None, description="By default, dry only beside a temperature or humidity in BMKG files."
    )
    keep_implausible: bool = Field(default=False, description="Keep spans that contradict the site's own record.")
    allow_future: bool = Field(default=False, description="Use rows dated after today: a what-if or a projection.")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "ReadOptions":
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            if first["type"] == "extra_forbidden":
                raise InputError("read.unknown_option", str(first["loc"][0]), allowed=cls.model_fields) from None
            raise InputError(
                "request.invalid", ".".join(map(str, first["loc"])) or "options", detail=first["msg"]
            ) from None

    @classmethod
    def from_toml(cls, path: Path) -> "ReadOptions":
        try:
            return cls.of(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except ValueError as error:
            raise InputError("read.not_toml", str(path), detail=error) from None

    def updated(self, newer: Mapping[str, Any]) -> "ReadOptions":
        """With the options in `newer`. Its columns and units join those already here."""
        joined = {name: getattr(self, name) | newer.get(name, {}) for name in ("columns", "units")}
        return self.of({**self.model_dump(), **newer, **joined})

    @property
    def utc_offset(self) -> float | None:
        """Hours east of UTC without summer time, which would repeat and skip hours."""
        if self.timezone is None:
            return None
        if (hours := offset_hours(self.timezone)) is not None:
            return hours
        try:
            now = datetime.now(ZoneInfo(self.timezone))
        except (KeyError, ValueError, OSError):
            raise InputError("read.not_a_zone", "timezone", text=self.timezone) from None
        return ((now.utcoffset() or timedelta()) - (now.dst() or timedelta())) / timedelta(hours=1)


def offset_hours(text: str) -> float | None:
    """Hours east of UTC in `Z`, `WIB`, `+7`, `UTC+05:30` and the like."""
    text = text.strip().casefold()
    if not (match := _OFFSET.fullmatch(text)):
        return _NAMED_OFFSETS.get(text)
    hours = int(match[2]) + int(match[3] or 0) / 60 + float(match[4] or 0)
    hours = -hours if match[1] == "-" else hours
    return hours if -12 <= hours <= 14 else None
