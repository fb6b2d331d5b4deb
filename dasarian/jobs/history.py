"""The history that a job sees: a model's stored series under the posted ones, cut at the start."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from datetime import datetime
from functools import cached_property

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.indices import merged
from dasarian.core.interruption import stop_if_abandoned
from dasarian.core.messages import Message
from dasarian.core.series import Indices, Key, Panel, Series, Site, check_span, indices_before
from dasarian.core.space.borrowing import Lenders
from dasarian.core.space.grid import Grid
from dasarian.core.steps import Step
from dasarian.jobs.context import Context
from dasarian.jobs.guidance.supply import Supply
from dasarian.jobs.intake import observations_of
from dasarian.jobs.notes import data_warnings
from dasarian.jobs.places.result import Place
from dasarian.jobs.request import HistoryRequest
from dasarian.quality.observations import MAX_VALUES, Observations
from dasarian.store.model import Model, Skipped

SYNTHETIC = Message("forecast.synthetic")


class History:
    """Posting series selects them; posting none selects all of the model's. `only` narrows that to some sites.

    `start` defaults to the first period that the input does not finish. `published` indices fill in whatever the
    model and the caller leave out. Stored series are loaded when `panel` asks for them.
    """

    # Where the sites are places or areas (see jobs/places): what lies behind each, and those that got no answer.
    places: Sequence[Place] = ()
    skipped: Sequence[Skipped] = ()
    given_grid: Grid | None = None
    guidance: Supply | None = None

    def __init__(
        self,
        observations: Observations,
        model: Model | None = None,
        *,
        start: str | None = None,
        only: Sequence[str] = (),
        published: Indices | None = None,
    ) -> None:
        self.observations, self.model, self.step = observations, model, observations.step
        self.synthetic = bool(model and model.manifest["synthetic"])
        self.selected = self._select(only)
        posted = observations.series
        self._lenders = Lenders(posted, observations.site) if not model and observations.sites else None
        self._stored_ends = {}
        if model:
            ends = model.site_end
            self._stored_ends = {site: ends(site) for site in {key.site for key in posted}} or {"": model.end}
        self._all_indices = merged(published or {}, model.indices if model else {}, observations.indices)
        self.input_end = max([*(series.end for series in posted.values()), *self._stored_ends.values()])
        self._on_data = data_warnings(observations.notes, model, self.selected)
        self._start_at(self.input_end if start is None else periods.parse_period(self.step, start))

    @classmethod
    def of(cls, request: HistoryRequest, context: Context) -> "History":
        version = context.version(request.model, request.version)
        model = context.model(version.name, request.version) if version else None
        observations, published = observations_of(request, context, model), context.workspace.indices.current()
        elsewhere = request.places is not None or request.areas is not None
        only = () if elsewhere else request.only or ()
        history = cls(observations, model, start=request.start, only=only, published=published)
        if context.data:
            history.given_grid = context.data.grid
        place = (request.latitude, request.longitude, request.elevation)
        for name in history.selected if place != (None, None, None) else ():
            observations.add_site(Site(name, *place))
        history.guidance = Supply.of(request, context, history)
        history = history.from_today() if context.from_today and request.start is None else history
        if elsewhere:
            from dasarian.jobs.places.history import PlaceHistory

            return PlaceHistory(request, history)
        return history

    @property
    def grid(self) -> Grid | None:
        """The axes, if the sites are the cells of a gridded input."""
        stored = self.model and not self.places and self.model.extra("grid")
        return Grid(**stored) if stored else self.given_grid

    def place(self, name: str) -> Place | None:
        """What lies behind a site, if it is a place or an area."""
        return None

    def gauge(self, name: str) -> Site:
        """Also where the sites are places, one of which may have its name."""
        return self.observations.site(name)

    @cached_property
    def own_columns(self) -> list[str]:
        """The sites' columns beside their coordinates, such as the district."""
        return list(
            dict.fromkeys(name for site in self.selected for name in self.observations.site(site).columns or ())
        )

    def _start_at(self, start: int) -> None:
        observations, self.start = self.observations, start
        check_span(observations.series.values(), start, MAX_VALUES)
        self.indices = indices_before(self._all_indices, periods.containing(self.step, start, Step.MONTH))
        self.warnings: list[Message] = list(observations.warnings)
        self._warn_of_holes()
        self.warnings += self._on_data
        if self.synthetic:
            self.warnings.append(SYNTHETIC)
        if not self.model and (idle := observations.sites.keys() - {key.site for key in observations.series}):
            self.warnings.append(Message("history.idle_sites", sites=sorted(idle)))

    def local_now(self) -> datetime:
        """At the first site."""
        return self.observations.site(next(iter(self.selected))).now()

    def from_today(self) -> "History":
        """With the start moved up to today's period, if it is behind."""
        return self.starting(max(periods.period_of(self.step, self.local_now()), self.start))

    def starting(self, start: int) -> "History":
        moved = copy(self)
        moved._start_at(start)
        return moved

    def selecting(self, selected: dict[str, list[Key]]) -> "History":
        other = copy(self)
        other.selected = selected
        return other

    @property
    def inside_training_span(self) -> bool:
        if self.model is None or (trained := self.model.trained) is self.model:
            return any(self.start < end for end in self._stored_ends.values())
        return self.start < trained.end and any(
            self.start < trained.site_end(site) if site in trained.site_names else not site
            for site in self._stored_ends
        )

    def site_keys(self, site: str) -> list[Key]:
        """A site's selected series, and then the model's other variables there."""
        stored = self.model.variables(site) if self.model else ()
        return list(dict.fromkeys([*self.selected[site], *(Key(site, variable) for variable in stored)]))

    def with_whole_sites(self) -> "History":
        """For jobs that describe a site, not a series."""
        return self.selecting({site: self.site_keys(site) for site in self.selected})

    def with_rain_alone(self) -> "History":
        """Selects each site's rain, and leaves out the sites that have none."""
        rain = {site: [key] for site in self.selected if (key := Key(site, "rain")) in self.site_keys(site)}
        return self.selecting(rain)

    def series(self, key: Key) -> Series:
        stop_if_abandoned()  # Every job comes here for each of its series.
        posted = self.observations.series.get(key)
        if self.model is None or not self.model.has(key):
            return self.observations.series[key].until(self.start)
        stored = self.model.history(key)
        return (stored if posted is None else stored.updated(posted)).until(self.start)

    def all_days(self, key: Key) -> Series | None:
        """The daily record, if there is one: the stored days under the given ones. It may run past the start."""
        given, stored = self.observations.days.get(key), self.model and self.model.days(key)
        return stored.updated(given) if stored and given else stored or given

    def days(self, key: Key) -> Series | None:
        """The daily record up to the start, padded with gaps if it stops sooner."""
        record = self.all_days(key)
        return record and record.until(periods.containing(self.step, self.start, Step.DAY))

    def panel(self, keys: Iterable[Key]) -> Panel:
        members = [self.series(key) for key in keys]
        sites = {name: self.observations.site(name) for name in dict.fromkeys(member.site for member in members)}
        lenders = self._lenders.of(members, self.start) if self._lenders else {}
        return Panel(self.step, self.start, members, sites, self.indices, lenders=lenders)

    def _select(self, only: Sequence[str]) -> dict[str, list[Key]]:
        """The selected series of each site."""
        if self.model and not self.observations.series:
            for site in only:
                self.model.require_site(site, "only")
            sites = dict.fromkeys(only) or self.model.site_names
            return {site: [Key(site, variable) for variable in self.model.variables(site)] for site in sites}
        selected = defaultdict(list)
        for key in self.observations.series:
            selected[key.site].append(key)
        if not selected:
            raise InputError("history.nothing", "series")
        if unknown := [site for site in only if site not in selected]:
            raise InputError("history.not_given", "only", site=unknown[0], sites=selected)
        return {site: selected[site] for site in only} if only else selected

    def _warn_of_holes(self) -> None:
        holes = {
            key.site: end
            for key, series in self.observations.series.items()
            if (end := self._stored_ends.get(key.site)) is not None and end < min(series.start, self.start)
        }
        if holes:
            resend = periods.label(self.step, min(holes.values()))
            self.warnings.append(Message("history.hole", sites=list(holes), date=resend))
