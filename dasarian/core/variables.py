"""The one table of variables: unit, other accepted units, physical bounds and how values combine over time."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError
from dasarian.core.steps import Step


@dataclass(frozen=True)
class Unit:
    """`ours = theirs × scale + offset`, times the period's days for a rate `per_day`.

    A unit `per_row` is a day's amount in rows of a day or more, and the row's own amount in a log.
    """

    name: str
    scale: float = 1.0
    offset: float = 0.0
    spellings: tuple[str, ...] = ()
    per_day: bool = False
    per_row: bool = False
    # A median in this range, in data of undeclared unit, suggests that this unit was meant.
    telltale: tuple[float, float] | None = None

    def convert(self, values: Floats, days: Floats | float = 1.0) -> Floats:
        span = days if self.per_day else 1 / np.minimum(days, 1) if self.per_row else 1.0
        return (values * self.scale + self.offset) * span


@dataclass(frozen=True)
class Variable:
    name: str
    units: tuple[Unit, ...]  # ours first
    low: float
    high: float
    sums: bool = False
    # How readings within one day make the day's value, where that is not as `sums` says.
    within_day: Literal["min", "max", "sum"] | None = None
    high_by_step: Mapping[Step, float] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        return self.units[0].name

    def bounds(self, step: Step) -> tuple[float, float]:
        return self.low, self.high_by_step.get(step, self.high)

    def find_unit(self, name: str) -> Unit | None:
        wanted = _plain(name)
        return next((unit for unit in self.units if wanted in map(_plain, (unit.name, *unit.spellings))), None)

    def unit_named(self, name: str, field: str = "unit") -> Unit:
        if unit := self.find_unit(name):
            return unit
        allowed = [unit.name for unit in self.units]
        raise InputError("series.unknown_unit", field, text=name, variable=self.name, allowed=allowed)


@lru_cache(maxsize=1024)
def _plain(unit: str) -> str:
    return re.sub(r"[\s°º˚^*_]", "", unit.casefold()).replace("℃", "c").replace("℉", "f")


_DEPTH = (
    Unit(
        "mm",
        spellings=("millimetres", "millimeters", "milimeter", "kg m-2", "kg/m2", "mm/month", "mm/bulan", "mm/dasarian"),
    ),
    Unit("cm", 10),
    Unit("in", 25.4, spellings=("inch", "inches")),
    Unit("mm/day", spellings=("mm/d", "mm day-1", "mm d-1", "mm/hari"), per_day=True),
    Unit("mm/h", 24, spellings=("mm/hr", "mm/hour", "mm/jam", "mm h-1", "mm hr-1"), per_day=True),
    Unit("kg m-2 s-1", 86400, spellings=("kg/m2/s", "mm/s"), per_day=True),
    Unit("in/day", 25.4, spellings=("inch/day", "inches/day"), per_day=True),
    Unit("in/h", 25.4 * 24, spellings=("in/hr",), per_day=True),
    Unit("0.1 mm", 0.1),
    Unit("m", 1000, spellings=("metres", "meters", "m of water equivalent")),
    Unit("m/day", 1000, spellings=("m day-1", "m d-1"), per_day=True),
)
_DEGREES = (
    Unit("°C", spellings=("degC", "celsius", "oC", "degree C", "degrees C", "degree Celsius", "degrees Celsius")),
    Unit("°F", 5 / 9, -160 / 9, spellings=("degF", "fahrenheit", "oF", "degree F", "degrees F"), telltale=(50, 130)),
    Unit("K", 1, -273.15, spellings=("kelvin",), telltale=(180, 340)),
    Unit("0.1 °C", 0.1),
)
_PERCENT = (
    Unit("%", spellings=("percent", "pct", "persen")),
    Unit("fraction", 100, spellings=("1",), telltale=(0, 1.05)),
)
_SPEED = (
    Unit("m/s", spellings=("m s-1", "mps", "ms", "m/sec", "m/detik")),
    Unit("km/h", 1 / 3.6, spellings=("kph", "kmh", "km/hr", "km/hour", "km/jam", "kmph", "km h-1")),
    Unit("knots", 1852 / 3600, spellings=("knot", "kt", "kn", "kts")),
    Unit("mph", 0.44704),
    Unit("0.1 m/s", 0.1),
    Unit("km/day", 1 / 86.4, spellings=("km/d",)),
)
_SUNSHINE = (
    Unit("h/day", spellings=("h", "hr", "hrs", "hours", "hours/day", "jam")),
    # BMKG gives sunshine as a share of the eight hours from 08:00 to 16:00.
    Unit("% of 8 h", 0.08, spellings=("%", "percent"), telltale=(24, 110)),
    Unit("% of 12 h", 0.12),
    Unit("min/day", 1 / 60, spellings=("min", "minutes"), telltale=(110, 1440)),
    Unit("s/day", 1 / 3600, spellings=("s", "seconds"), telltale=(1440, 86400)),
)
_PRESSURE = (
    Unit("hPa", spellings=("mb", "mbar")),
    Unit("kPa", 10, telltale=(50, 110)),
    Unit("Pa", 0.01, telltale=(50_000, 110_000)),
    Unit("inHg", 33.8639, spellings=("in",), telltale=(15, 33)),
    Unit("mmHg", 1.333224, spellings=("mm",)),
)
_RATE = (Unit("mm/h", spellings=("mm/hr",)), Unit("in/h", 25.4, spellings=("in/hr",)))
_RADIATION = (
    Unit("W/m²", spellings=("W/m2", "W m-2")),
    Unit("MJ/m²/day", 1e6 / 86400, spellings=("MJ/m2/day", "MJ/m2/d", "MJ/m2.d", "MJ m-2 d-1", "MJ m-2 day-1")),
    Unit("MJ/m²", 1e6 / 86400, spellings=("MJ/m2", "MJ m-2"), per_row=True),
    Unit("J/cm²", 1e4 / 86400, spellings=("J/cm2",), per_row=True),
    Unit("kJ/m²", 1e3 / 86400, spellings=("kJ/m2",), per_row=True),
    Unit("J/m²", 1 / 86400, spellings=("J/m2", "J m-2"), per_row=True),
    Unit("Wh/m²", 1 / 24, spellings=("Wh/m2",), per_row=True),
    Unit("cal/cm²", 41840 / 86400, spellings=("cal/cm2", "langley", "ly"), per_row=True),
    Unit("kWh/m²/day", 1000 / 24, spellings=("kWh/m2/day", "kW-hr/m2/day")),
)
_FLOW = (
    Unit("m³/s", spellings=("m3/s", "m3 s-1", "m3/sec", "m3/dt", "m3/det", "m3/detik", "m³/dt", "m³/detik", "cumecs")),
    Unit("l/s", 0.001, spellings=("l/sec", "l/dt", "l/det", "l/detik", "lt/dt", "liter/detik"), telltale=(200, 1e9)),
    Unit("ft³/s", 0.0283168, spellings=("ft3/s", "cfs", "cusecs")),
)
# Just above the world records, except that a month stays below BMKG's code 8888.
_MOST_RAIN = {Step.HOUR: 450.0, Step.DAY: 1900.0, Step.DASARIAN: 6000.0}

VARIABLES: Mapping[str, Variable] = {
    variable.name: variable
    for variable in (
        Variable("rain", _DEPTH, 0, 8800, sums=True, high_by_step=_MOST_RAIN),
        Variable("temperature", _DEGREES, -90, 60),
        Variable("temperature_min", _DEGREES, -90, 60, within_day="min"),
        Variable("temperature_max", _DEGREES, -90, 60, within_day="max"),
        Variable("dew_point", _DEGREES, -90, 40),
        Variable("heat_index", _DEGREES, -90, 85),
        Variable("wind_chill", _DEGREES, -110, 60),
        Variable("humidity", _PERCENT, 0, 100),
        Variable("wind_speed", _SPEED, 0, 75),
        Variable("wind_gust", _SPEED, 0, 115, within_day="max"),
        Variable("sunshine", _SUNSHINE, 0, 24, within_day="sum"),
        Variable("pressure", _PRESSURE, 300, 1100),
        Variable("rain_rate", _RATE, 0, 2500, within_day="max"),
        Variable("solar_radiation", _RADIATION, 0, 1800),
        Variable("cooling_degree_days", (Unit("°C day"), Unit("°F day", 5 / 9)), 0, 2000, sums=True),
        Variable("evaporation", _DEPTH, 0, 1000, sums=True),
        # A day's highest and lowest, or its morning and afternoon readings.
        Variable("humidity_max", _PERCENT, 0, 100, within_day="max"),
        Variable("humidity_min", _PERCENT, 0, 100, within_day="min"),
        Variable("river_flow", _FLOW, 0, 400_000),
    )
}
EXTREMES = ("temperature_min", "temperature_max")


def variable_named(name: str, field: str = "variable") -> Variable:
    if name not in VARIABLES:
        raise InputError("series.unknown_variable", field, text=name, allowed=VARIABLES)
    return VARIABLES[name]
