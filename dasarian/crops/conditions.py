"""What a plan assumes about the field, the water and the farmer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from dasarian.core.errors import InputError, listing

Et0Method = Literal["penman_monteith", "hargreaves"]
RainMethod = Literal["usda", "fao"]

RANGES = {
    "risk": (0, 0.9, ""),
    "water_supply": (0, 20_000, "mm"),
    "failure_below": (1, 99, "%"),
    "soil_capacity": (10, 400, "mm per metre"),
    "percolation": (0, 30, "mm a day"),
    "preparation_days": (0, 60, "days"),
    "preparation_water": (50, 500, "mm"),
    "layer_replacement": (0, 200, "mm"),
    "efficiency": (0.1, 1, ""),
    "wind_height": (0.5, 100, "m"),
}
MEANINGS = {
    "risk": "The chance of failure that is accepted.",
    "water_supply": "mm of irrigation at the field for the whole year. 0 is rain-fed.",
    "failure_below": "A crop has failed when less than this % of its water need is met.",
    "soil_capacity": "mm of available water in a metre of soil: about 60 for sand, 140 for loam.",
    "percolation": "mm a day under a paddy: 1-2 for clay, 2-3 for loam, 3-6 for light soil.",
    "preparation_days": "Days of land preparation for a paddy.",
    "preparation_water": "mm to soak and flood a paddy: 300 after a long fallow.",
    "layer_replacement": "mm given to a paddy one month, and again two months, after transplanting.",
    "efficiency": "The share of the intake that reaches the field.",
    "effective_rain": "The formula for crops other than paddy: usda (USDA-SCS) or fao (FAO/AGLW).",
    "et0": "Your own ET0: 12 monthly values from January, in mm a day; or such a list for each site by name.",
    "et0_method": "penman_monteith, or hargreaves from the minimum and maximum temperatures.",
    "wind_height": "The anemometer's height in metres. Default: the site's, or else 10.",
    "coastal": "The site is on a coast, which matters when radiation is estimated from temperature.",
}


def check_range(field: str, value: float, low: float, high: float, unit: str = "") -> None:
    if not low <= value <= high:
        raise InputError(f"{value!s:.20} is out of range.", field, f"Use {low:g} to {high:g} {unit}".rstrip() + ".")


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """`MEANINGS` explains each field."""

    risk: float = 0.2
    water_supply: float = 0
    failure_below: float = 50
    soil_capacity: float = 100
    percolation: float = 2
    preparation_days: int = 30
    preparation_water: float = 250
    layer_replacement: float = 50
    efficiency: float = 0.65
    effective_rain: RainMethod = "usda"
    et0: Sequence[float] | Mapping[str, Sequence[float]] | None = None
    et0_method: Et0Method = "penman_monteith"
    wind_height: float | None = None
    coastal: bool = False

    def __post_init__(self) -> None:
        for name, limits in RANGES.items():
            if (value := getattr(self, name)) is not None:
                check_range(name, value, *limits)
        for name, methods in (("effective_rain", get_args(RainMethod)), ("et0_method", get_args(Et0Method))):
            if getattr(self, name) not in methods:
                raise InputError("There is no such method.", name, f"Use one of: {listing(methods)}.")
        for months in self.et0.values() if isinstance(self.et0, Mapping) else [self.et0] * (self.et0 is not None):
            if months is None or len(months) != 12:
                raise InputError("ET0 is given by month.", "et0", "Give 12 values in mm a day, from January.")
            for value in months:
                check_range("et0", value, 0, 20, "mm a day")

    def et0_of(self, site: str) -> Sequence[float] | None:
        return self.et0.get(site) if isinstance(self.et0, Mapping) else self.et0
