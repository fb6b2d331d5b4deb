"""What an analysis is asked to do: which parameters, which groups of months, and how far ahead the rain is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from dasarian.core.errors import InputError

# Spelt out, because the calendar module follows the locale.
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
Scheme = Literal["month", "season", "all"]
Groups = Mapping[str, Sequence[int]]
SCHEMES: Mapping[str, Groups] = {
    "month": {name: [number] for number, name in enumerate(MONTHS, 1)},
    "season": {"Northeast monsoon": [11, 12, 1, 2, 3], "Southwest monsoon": [5, 6, 7, 8, 9], "Transition": [4, 10]},
    "all": {"Whole record": list(range(1, 13))},
}
LEAD_PATTERN = r"^([0-9]{1,6}) ?(min|h|d)?$"
_SECONDS = {"min": 60, "h": 3600, "d": 86_400}


@dataclass(frozen=True)
class Design:
    """`lead` is a number of the records' usual intervals, or a time such as "30min", "3h" or "1d"."""

    parameters: Sequence[str] | None = None
    group_by: str | Groups = "month"
    lead: int | str = 0
    seed: int = 0

    def groups(self) -> Groups:
        if isinstance(self.group_by, str):
            if self.group_by not in SCHEMES:
                raise InputError("mts.not_a_grouping", "group_by", text=self.group_by, allowed=SCHEMES)
            return SCHEMES[self.group_by]
        months = [month for members in self.group_by.values() for month in members]
        if not (months and all(self.group_by.values()) and set(months) <= set(range(1, 13))):
            raise InputError("mts.group_months", "group_by")
        if twice := [month for month in months if months.count(month) > 1]:
            raise InputError("mts.month_twice", "group_by", month=twice[0])
        return self.group_by

    def lead_seconds(self, interval: int) -> int:
        if not (match := re.fullmatch(LEAD_PATTERN, str(self.lead))):
            raise InputError("mts.not_a_lead", "lead", text=self.lead)
        seconds = int(match[1]) * _SECONDS.get(match[2], interval or 1)
        if 0 < 2 * seconds <= interval:
            raise InputError("mts.short_lead", "lead", minutes=interval / 60, lead=str(self.lead))
        return seconds
