"""Crops as data: FAO-56's coefficients, stages, roots and depletion, FAO-33's Ky, and Ecocrop's temperatures."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.errors import InputError
from dasarian.crops.conditions import check_range

MAX_CROPS = 8
SHORTEST, LONGEST = 20, 365


@dataclass(frozen=True)
class Crop:
    name: str
    kc: tuple[float, ...]  # initial, mid-season, at harvest
    stages: tuple[int, ...]  # days: initial, development, mid-season, late
    root_depth: float = 1.0  # m
    depletion: float = 0.5  # the share of the soil's water that it draws without stress
    ky: float = 1.0  # the share of the yield lost for each share of its water that it lacks
    min_temperature: float = 0.0  # °C: it fails if a dasarian before its late stage is colder on average
    best_temperature: tuple[float, ...] | None = None  # °C: the means between which it grows best
    max_temperature: float | None = None  # °C: the mean at which it gives nothing
    heat_limit: float | None = None  # °C: it fails if a dasarian of its mid-season has hotter days on average
    most_rain: float | None = None  # mm: a wetter season rots it, and twice as much leaves nothing
    cool_season: bool = False  # warmth hurries it, so that it yields less even within its best range
    flooded: bool = False
    dry_days: int = 0  # a flooded crop that is sown in dry soil has no preparation, and stays unflooded this long
    value: float = 1.0  # what a full harvest counts for when a sequence is chosen

    @property
    def transplanted(self) -> bool:
        return self.flooded and not self.dry_days

    @property
    def valued(self) -> bool:
        """Whether its value is the user's own."""
        return self.value not in (Crop.value, _PADDY.value)

    @property
    def days(self) -> int:
        return sum(self.stages)

    def daily_kc(self) -> Floats:
        """FAO-56 equation 66: flat in the initial and mid-season stages, and linear across the other two."""
        initial, middle, end = self.kc
        return np.interp(np.arange(1, self.days + 1), np.cumsum(self.stages), [initial, middle, middle, end])


# docs/plan.md says which of these figures have no source and were chosen.
_PADDY = Crop("paddy", (1.05, 1.2, 0.75), (18, 18, 36, 18), 0.75, 0.2, 1.5, 10, (20, 30), 36, 38, flooded=True, value=2)
CROPS: Mapping[str, Crop] = {
    crop.name: crop
    for crop in (
        _PADDY,
        replace(_PADDY, name="paddy-long", stages=(30, 30, 60, 30)),
        replace(_PADDY, name="gogo-rancah", kc=(0.5, 1.2, 0.75), stages=(25, 25, 40, 20), dry_days=40),
        Crop("maize", (0.3, 1.2, 0.35), (20, 35, 40, 30), 1.35, 0.55, 1.25, 10, (18, 33), 47, 40),
        Crop("soybean", (0.5, 1.15, 0.5), (15, 15, 40, 15), 0.95, 0.5, 0.85, 10, (20, 33), 38, 40),
        Crop("groundnut", (0.4, 1.15, 0.6), (25, 35, 45, 25), 0.75, 0.5, 0.7, 10, (22, 32), 45, 42),
        Crop("wheat", (0.3, 1.15, 0.25), (15, 25, 50, 30), 1.25, 0.55, 1.15, 0, (10, 23), 27, 35, cool_season=True),
        Crop("cotton", (0.35, 1.17, 0.6), (30, 50, 60, 55), 1.35, 0.65, 0.85, 15, (22, 36), 42, 42),
        Crop("sorghum", (0.3, 1.05, 0.55), (20, 35, 40, 30), 1.5, 0.55, 0.9, 8, (22, 35), 40, 40),
        Crop("millet", (0.3, 1.0, 0.3), (15, 25, 40, 25), 1.5, 0.55, 0.9, 12, (25, 35), 40, 42),
        Crop("cassava", (0.3, 0.8, 0.3), (20, 40, 90, 60), 0.65, 0.35, 0.7, 10, (20, 29), 35),
        Crop("chickpea", (0.4, 1.0, 0.35), (20, 25, 35, 20), 0.8, 0.5, 0.7, 7, (15, 25), 32, 35, 300, cool_season=True),
        Crop("cowpea", (0.4, 1.05, 0.35), (20, 30, 30, 20), 0.8, 0.45, 0.85, 15, (25, 35), 40, 40),
        Crop("mung-bean", (0.4, 1.05, 0.35), (20, 30, 30, 20), 0.8, 0.45, 0.85, 8, (21, 36), 40, 40),
        Crop("chilli", (0.6, 1.05, 0.9), (30, 35, 40, 20), 0.75, 0.3, 1.1, 8, (17, 30), 35, 37),
    )
}
_OTHER_NAMES = {
    "paddy": "rice padi padi-sawah",
    "paddy-long": "padi-umur-panjang",
    "gogo-rancah": "dry-seeded-rice padi-gogo-rancah gora",
    "maize": "corn jagung",
    "soybean": "kedelai kedele palawija",
    "groundnut": "peanut kacang-tanah",
    "wheat": "gandum",
    "cotton": "kapas",
    "sorghum": "sorgum",
    "millet": "pearl-millet milet",
    "cassava": "ubi-kayu singkong",
    "chickpea": "kacang-arab",
    "cowpea": "kacang-tunggak",
    "mung-bean": "mungbean kacang-hijau",
    "chilli": "chili cabai cabe",
}
_BY_NAME = {other: CROPS[name] for name, others in _OTHER_NAMES.items() for other in (name, *others.split())}
DEFAULT_CROPS = ("paddy", "maize", "soybean")

CropGiven = str | Mapping[str, Any]


def crop_from(given: CropGiven, field: str) -> Crop:
    """From a name, or a mapping of a `Crop`'s fields that edits the crop named by `base` or `name`."""
    stated = {"name": given} if isinstance(given, str) else given
    edits: dict[str, Any] = {
        name: tuple(each) if isinstance(each, list) else each for name, each in stated.items() if each is not None
    }
    base = str(edits.pop("base", edits["name"]))
    if known := _BY_NAME.get("-".join(base.casefold().replace("_", " ").split())):
        crop = replace(known, **_kept_in_step(known, edits) | edits)
    elif stated.get("base") is None and {"kc", "stages"} <= edits.keys():
        crop = Crop(**edits)
    else:
        raise InputError("field.unknown_crop", f"{field}.base" if stated.get("base") else field, name=base, crops=CROPS)
    _check(crop, field)
    return crop


def _kept_in_step(known: Crop, edits: Mapping[str, Any]) -> dict[str, Any]:
    """A variety that is hardier or more tender has its best range begin that much lower or higher."""
    if "min_temperature" not in edits or not known.best_temperature:
        return {}
    low, high = known.best_temperature
    return {"best_temperature": (min(low + edits["min_temperature"] - known.min_temperature, high), high)}


def _check(crop: Crop, field: str) -> None:
    if len(crop.kc) != 3:
        raise InputError("field.three_coefficients", f"{field}.kc")
    if len(crop.stages) != 4:
        raise InputError("field.four_stages", f"{field}.stages")
    for kc in crop.kc:
        check_range(f"{field}.kc", kc, 0, 2)
    check_range(f"{field}.kc[1]", crop.kc[1], 0.1, 2)
    for days in crop.stages:
        check_range(f"{field}.stages", days, 1, LONGEST, "days")
    check_range(f"{field}.stages", crop.days, SHORTEST, LONGEST, "days_in_all")
    check_range(f"{field}.root_depth", crop.root_depth, 0.1, 3, "m")
    check_range(f"{field}.depletion", crop.depletion, 0, 0.9)
    check_range(f"{field}.min_temperature", crop.min_temperature, -60, 30, "celsius")
    check_range(f"{field}.ky", crop.ky, 0.1, 3)
    check_range(f"{field}.dry_days", crop.dry_days, 0, crop.days, "days")
    check_range(f"{field}.heat_limit", 40 if crop.heat_limit is None else crop.heat_limit, 20, 60, "celsius")
    check_range(f"{field}.most_rain", 1 if crop.most_rain is None else crop.most_rain, 1, 20_000, "mm")
    if best := crop.best_temperature:
        most = np.inf if crop.max_temperature is None else crop.max_temperature
        if len(best) != 2 or not best[0] <= best[1] < most:
            raise InputError("field.best_range", f"{field}.best_temperature")
    elif crop.max_temperature is not None:
        raise InputError("field.best_range", f"{field}.best_temperature")
    check_range(f"{field}.value", crop.value, 0.001, 1e9)
