"""A history whose sites are the request's places or areas."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError, InputError
from dasarian.core.interruption import stop_if_abandoned
from dasarian.core.messages import Message
from dasarian.core.series import Key, Series, Site
from dasarian.core.space.between import MOST_COMPARED
from dasarian.core.space.network import REACH_KM
from dasarian.core.space.records import changes_with_height, lapse, mean_record, point_record, raised
from dasarian.jobs.history import History
from dasarian.jobs.notes import data_warnings
from dasarian.jobs.places import areas
from dasarian.jobs.places.gauges import AREA_REACH_KM, Gauges
from dasarian.jobs.places.locate import locate, why_unplaced
from dasarian.jobs.places.result import Place
from dasarian.jobs.request import HistoryRequest
from dasarian.store.model import Skipped

# An area's record has a gap unless gauges with more than this share of it reported.
LEAST_REPORTING = 1 / 3


class PlaceHistory(History):
    """`gauges` holds the history that these are worked out from. A place may have the name of a gauge."""

    def __init__(self, request: HistoryRequest, history: History) -> None:
        start = periods.label(history.step, history.start)
        super().__init__(history.observations, history.model, start=start, published=history._all_indices)
        self._request, self.guidance = request, history.guidance
        self.gauges = Gauges(history, request.max_distance, REACH_KM if request.places else AREA_REACH_KM)
        self.by_name: dict[str, Place] = {}
        skipped = []
        for name, find in self._wanted():
            stop_if_abandoned()
            try:
                self.by_name[name] = find()
            except CannotFitError as error:
                skipped.append(Skipped(name, "rain", request.family, error.message))
        field = "places" if request.places else "areas"
        if not self.by_name:
            raise CannotFitError(skipped[0].reason, field).about(skipped[0].site)
        self.places = tuple(self.by_name.values())
        self.selected = {name: self.site_keys(name) for name in self.by_name}
        given = {each.name: each for each in request.places or ()}
        sites = {each.name: self._site(each, given[each.name].columns if given else None) for each in self.places}
        self.observations = replace(history.observations, model=None, series={}, days={}, sites=sites)
        # Of the notes on the gauges' data, only those on the ones that were used.
        used = dict.fromkeys(each.site for place in self.places for some in place.sources.values() for each in some)
        general = (each for each in history.warnings if each not in self._on_data)
        self.warnings = [*self._doubts(skipped), *general, *data_warnings(history.observations.notes, self.model, used)]
        self._lenders = None
        self.skipped = (*skipped, *self._without_rain())

    def _wanted(self) -> Iterator[tuple[str, Callable[[], Place]]]:
        request, gauges = self._request, self.gauges
        wanted: list[tuple[str, Callable[[], Place]]]
        if request.places and request.areas:
            raise InputError("places.or_areas", "areas")
        if isinstance(request.areas, str):
            members = areas.members_by(request.areas, gauges)
            wanted = [(name, partial(areas.of_members, name, each, gauges)) for name, each in members.items()]
        elif not gauges.networks:
            code = "places.no_network" if gauges.sites else "places.no_records"
            raise InputError(code, "places" if request.places else "areas")
        elif request.places:
            wanted = [(each.name, partial(locate, each.site(), gauges)) for each in request.places]
        else:
            from dasarian.core.space.shapes import shapes_of

            shapes = shapes_of(request.areas, "areas", request.area_name)
            if not any(each.geometry.area for each in shapes):
                raise InputError("places.no_polygons", "areas")
            wanted = [(each.name, partial(areas.of_shape, each, gauges)) for each in shapes]
        names, only = Counter(name for name, _ in wanted), set(request.only or ())
        if twice := [name for name, count in names.items() if count > 1]:
            raise InputError("places.twice", "places", names=twice)
        if unknown := sorted(only - names.keys()):
            raise InputError("places.unknown", "only", name=unknown[0], names=list(names))
        return ((name, find) for name, find in wanted if not only or name in only)

    def _site(self, place: Place, columns: dict[str, str] | None) -> Site:
        gauge = self.gauge
        windy = place.sources.get("wind_speed")
        where = (place.latitude, place.longitude, place.elevation, gauge(place.nearest.site).utc_offset)
        return Site(place.name, *where, gauge(windy[0].site).wind_height if windy else None, columns)

    def _doubts(self, skipped: Sequence[Skipped]) -> Iterator[Message]:
        if skipped:
            yield Message("places.some_skipped", count=len(skipped), name=skipped[0].site, reason=skipped[0].reason)
        stated = {each.name for each in self._request.places or () if each.elevation is not None}
        gauge, flat, unlevelled = self.gauge, [], dict[str, None]()
        for place in (each for each in self.places if each.kind == "place"):
            behind = [one for name, some in place.sources.items() if changes_with_height(name) for one in some]
            if place.name in stated:
                unlevelled |= {each.site: None for each in behind if gauge(each.site).elevation is None}
            elif any(each.distance_km >= 1 for each in behind):
                flat.append(place.name)
        if flat:
            yield Message("places.no_elevation", names=flat)
        if unlevelled:
            yield Message("places.no_gauge_elevation", sites=list(unlevelled))

    def _without_rain(self) -> Iterator[Skipped]:
        """Places that a weather station reaches, but no rain gauge."""
        for place in self.places if "rain" in self.gauges.networks else ():
            if place.kind == "place" and "rain" not in place.sources:
                reason = why_unplaced(self.observations.site(place.name), self.gauges)
                yield Skipped(place.name, "rain", self._request.family, reason)

    def starting(self, start: int) -> History:
        if start == self.start:
            return self
        # A bulletin moves one place at a time, and must not locate all the others for each.
        some = {"only": list(self.selected)} if len(self.selected) < len(self.places) else {}
        moved = PlaceHistory(self._request.model_copy(update=some), self.gauges.history.starting(start))
        return moved.selecting(self.selected)

    def place(self, name: str) -> Place | None:
        return self.by_name[name]

    def gauge(self, name: str) -> Site:
        return self.gauges.history.observations.site(name)

    def site_keys(self, site: str) -> list[Key]:
        return [Key(site, variable) for variable in self.by_name[site].sources]

    def behind(self, key: Key) -> tuple[list[Key], Floats, Floats]:
        """The series behind this one, their weights, and what brings each to the place's height."""
        place, gauge = self.by_name[key.site], self.gauge
        sources, site = place.sources[key.variable], self.observations.site(key.site)
        weights, shifts = np.array([each.weight for each in sources]), np.zeros(len(sources))
        if place.kind == "place" and changes_with_height(key.variable):
            shifts += [lapse(key.variable, gauge(each.site), site) for each in sources]
        return [Key(each.site, key.variable) for each in sources], weights / weights.sum(), shifts

    def series(self, key: Key) -> Series:
        keys, weights, shifts = self.behind(key)
        records = [raised(self.gauges.record(each), shift) for each, shift in zip(keys, shifts.tolist(), strict=True)]
        levels = (shifts + [self.gauges.level(each) for each in keys]).tolist()
        if self.by_name[key.site].kind == "place":
            return point_record(key, records, weights, levels=levels)
        return mean_record(key, records, weights, levels=levels, least_share=LEAST_REPORTING)

    def all_days(self, key: Key) -> Series | None:
        """A place has its nearest gauge's, since a mean of gauges is wet too often. An area has that mean."""
        if key.variable not in self.by_name[key.site].sources:
            return None
        keys, weights, shifts = self.behind(key)
        records = map(self.gauges.history.all_days, keys[:MOST_COMPARED])
        days = {at: found for at, found in enumerate(records) if found}
        if not days:
            return None
        if self.by_name[key.site].kind == "area":
            shares = np.take(weights, list(days))
            return mean_record(key, list(days.values()), shares / shares.sum(), least_share=LEAST_REPORTING)
        nearest, *others = (raised(found, float(shifts[at])) for at, found in days.items())
        for other in others:  # the next nearest fills each gap
            nearest = other.updated(nearest)
        return replace(nearest, site=key.site)
