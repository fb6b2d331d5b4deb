"""Places with crops, soil, water and a planting date of their own, and a plan in one row a site."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from dasarian.core.errors import CannotFitError, InputError, TooLargeError
from dasarian.core.messages import Message
from dasarian.crops.conditions import Conditions
from dasarian.jobs.faults import checked
from dasarian.jobs.plan.advice import HOPELESS
from dasarian.jobs.plan.request import PlanRequest
from dasarian.jobs.plan.site import crops_wanted
from dasarian.jobs.table import SITE, Column, Row, Table

if TYPE_CHECKING:
    from dasarian.jobs.plan.result import PlanResult

# mm of available water in a metre, in round figures within the ranges of FAO's manuals, by English and Indonesian name.
_SOILS = {
    ("sand", "pasir"): 60,
    ("sandy loam", "lempung berpasir"): 110,
    ("loam", "lempung"): 140,
    ("clay loam", "lempung berliat"): 160,
    ("clay", "liat"): 170,
}
SOILS = {name: capacity for names, capacity in _SOILS.items() for name in names}
_OWN = ("crops", "soil_capacity", "percolation", "water_supply")


class Farms:
    """The request as it stands for each site. A place whose own values are wrong is refused alone."""

    def __init__(self, request: PlanRequest, start: int) -> None:
        self._request, self._start = request, start
        self._places = {each.name: each for each in request.places or ()}

    def crop_count(self, site: str) -> int:
        return len((site in self._places and self._places[site].crops) or self._request.crops)

    def request_of(self, site: str) -> PlanRequest:
        if (place := self._places.get(site)) is None:
            return self._request
        own: dict[str, Any] = {name: value for name in _OWN if (value := getattr(place, name)) is not None}
        if place.soil and "soil_capacity" not in own:
            if (capacity := SOILS.get(" ".join(place.soil.casefold().replace("_", " ").split()))) is None:
                raise CannotFitError("places.unknown_soil", "places", soil=place.soil, soils=[en for en, _ in _SOILS])
            own["soil_capacity"] = capacity
        if place.planted:
            first, *others = own.get("crops") or self._request.crops
            first = {"name": first} if isinstance(first, str) else dict(first)
            own["crops"] = [first | {"planted": place.planted}, *others]
        if not own:
            return self._request
        try:
            valid = checked(PlanRequest, own)
            request = self._request.model_copy(update={name: getattr(valid, name) for name in own})
            crops_wanted(request, self._start)
        except (InputError, TooLargeError) as error:
            reason = Message("places.own_value", site=site, name=error.field or "crops", reason=error.message)
            raise CannotFitError(reason, "places") from None
        return request

    def own_conditions(self, request: PlanRequest) -> dict[str, float]:
        """Those in which a site's request differs from the whole plan's."""
        mine = ((name, getattr(request, name)) for name in _OWN if name in Conditions.model_fields)
        return {name: value for name, value in mine if value != getattr(self._request, name)}


_OF_CROP = {"crop": "text", "safe": "flag", "planted": "date", "harvest": "date", "failure": "share"}
_OF_CROP |= {"irrigated": "flag", "reduced": "flag"}


def by_site(result: "PlanResult") -> Table:
    """The best sequence, and then each crop's best date, or its least risky where none is `safe`.

    A crop that is next to sure to fail has no dates.
    """
    request = result.request
    most = max((len(each.crops or request.crops) for each in request.places or ()), default=len(request.crops))
    watered = request.water_supply or any(each.water_supply for each in request.places or ())
    shown = {"crop", "planted", "failure", "reduced", *["irrigated"] * bool(watered)}
    columns = [SITE, Column("sequence", "text", Message("sheet.sequence"), brief=True)]
    for number in range(1, most + 1):
        for name, kind in _OF_CROP.items():
            title = Message("places.numbered", number=number, title=Message(f"heading.{name}"))
            brief, names = number <= 3 and name in shown, "crop" if name == "crop" else None
            columns.append(Column(f"{name}_{number}", kind, title, names, brief))  # type: ignore[arg-type]

    def rows() -> Iterator[Row]:
        for site in result.sites:
            cells: list[Any] = [site.site, _in_turn(*(each.crop for each in site.sequence.crops))]
            for crop in site.crops:
                chosen = crop.chosen
                dates = (chosen.planted, chosen.harvest) if chosen.failure <= HOPELESS else (None, None)
                cells += [crop.name, crop.best is not None, *dates, chosen.failure, chosen.irrigated, chosen.reduced]
            yield (*cells, *[None] * (len(columns) - len(cells)))

    return Table(columns, rows(), ["site"])


@lru_cache(maxsize=256)
def _in_turn(*crops: str) -> Message | None:
    """In English it has the names that a request takes."""
    if not crops:
        return None
    return Message("plan.in_turn" if crops[1:] else "plan.last_in_turn", crop=crops[0], rest=_in_turn(*crops[1:]))
