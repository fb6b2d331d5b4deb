"""Crops as data: FAO-56's coefficients, stage lengths, root depths and depletion fractions (Tables 11, 12, 22)."""

from collections.abc import Mapping, Sequence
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
    kc: Sequence[float]  # initial, mid-season, at harvest
    stages: Sequence[int]  # days: initial, development, mid-season, late
    root_depth: float = 1.0  # m
    depletion: float = 0.5  # the share of the soil's water that it draws without stress
    flooded: bool = False
    value: float = 1.0  # what a full harvest counts for when a sequence is chosen
    min_temperature: float = 0.0  # °C: it fails if a dasarian before its late stage is colder on average
    schedule_from: str | None = None  # the planting date whose water is listed by dasarian; default: the best

    @property
    def days(self) -> int:
        return sum(self.stages)

    def daily_kc(self) -> Floats:
        """FAO-56 equation 66: flat in the initial and mid-season stages, and linear across the other two."""
        initial, middle, end = self.kc
        return np.interp(np.arange(1, self.days + 1), np.cumsum(self.stages), [initial, middle, middle, end])


# Root depths are the middles of FAO's ranges. `paddy` has the stages of FAO's 150-day rice, which is `paddy-long`,
# shrunk to the 90 days that improved varieties spend in the field. `min_temperature` is the usual base
# temperature, below which the crop does not grow.
CROPS: Mapping[str, Crop] = {
    crop.name: crop
    for crop in (
        Crop("paddy", (1.05, 1.20, 0.75), (18, 18, 36, 18), 0.75, 0.20, flooded=True, value=2, min_temperature=10),
        Crop("paddy-long", (1.05, 1.20, 0.75), (30, 30, 60, 30), 0.75, 0.20, flooded=True, value=2, min_temperature=10),
        Crop("maize", (0.30, 1.20, 0.35), (20, 35, 40, 30), 1.35, 0.55, min_temperature=10),
        Crop("soybean", (0.50, 1.15, 0.50), (15, 15, 40, 15), 0.95, 0.50, min_temperature=10),
        Crop("groundnut", (0.40, 1.15, 0.60), (25, 35, 45, 25), 0.75, 0.50, min_temperature=10),
        Crop("wheat", (0.30, 1.15, 0.25), (15, 25, 50, 30), 1.25, 0.55),
        Crop("cotton", (0.35, 1.17, 0.60), (30, 50, 60, 55), 1.35, 0.65, min_temperature=15),
    )
}
DEFAULT_CROPS = ("paddy", "maize", "soybean")

CropGiven = str | Mapping[str, Any]


def crops_from(given: Sequence[CropGiven]) -> list[Crop]:
    """Each is a name, or a mapping of a `Crop`'s fields that edits the crop named by `base` or `name`."""
    if not given:
        raise InputError("field.no_crop", "crops", crops=CROPS)
    crops: dict[str, Crop] = {}
    for position, each in enumerate(given):
        field = f"crops[{position}]"
        crop = _built({"name": each} if isinstance(each, str) else each, field)
        _check(crop, field)
        if crop.name in crops:
            raise InputError("field.crop_twice", field, name=crop.name)
        crops[crop.name] = crop
    return list(crops.values())


def _built(given: Mapping[str, Any], field: str) -> Crop:
    edits = {name: value for name, value in given.items() if value is not None}
    base = str(edits.pop("base", edits.get("name", "")))
    if base.casefold() in CROPS:
        return replace(CROPS[base.casefold()], **edits)
    if given.get("base") is None and {"name", "kc", "stages"} <= edits.keys():
        return Crop(**edits)
    raise InputError("field.unknown_crop", f"{field}.base" if given.get("base") else field, name=base, crops=CROPS)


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
    check_range(f"{field}.value", crop.value, 0.001, 1e9)
