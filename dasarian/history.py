"""The history that a job sees: a model's stored series under the posted ones, cut at the start."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy

from dasarian import periods
from dasarian.errors import InputError, listing
from dasarian.indices import merged
from dasarian.observations import MAX_VALUES, Observations
from dasarian.series import Indices, Key, Panel, Series, check_span


class History:
    """Posting series selects them; posting none selects all of the model's. `only` narrows that to some sites.

    `start` defaults to the first period that the input does not finish. `published` indices fill in whatever the
    model and the caller leave out. Stored series are loaded when `panel` asks for them.
    """

    def __init__(
        self,
        observations: Observations,
        *,
        start: str | None = None,
        only: Sequence[str] = (),
        published: Indices | None = None,
    ) -> None:
        self.observations, self.model, self.step = observations, observations.model, observations.step
        self.warnings = list(observations.warnings)
        self.selected = self._select(only)
        posted = observations.series
        self._stored_ends = {}
        if self.model:
            ends = self.model.site_end
            self._stored_ends = {site: ends(site) for site in {key.site for key in posted}} or {"": self.model.end}
        self.input_end = max([*(series.end for series in posted.values()), *self._stored_ends.values()])
        self.start = self.input_end if start is None else periods.parse_period(self.step, start)
        check_span(posted.values(), self.start, MAX_VALUES)
        stored = self.model.indices if self.model else {}
        known = merged(published or {}, stored, observations.indices)
        self.indices = Panel(self.step, self.start, [], indices=known).until(self.start).indices
        self._warn_of_holes()
        if not self.model and (idle := observations.sites.keys() - {key.site for key in posted}):
            self.warnings.append(f"These `sites` match no series, and were not used: {listing(sorted(idle), 5)}.")

    @property
    def inside_training_span(self) -> bool:
        return any(self.start < end for end in self._stored_ends.values())

    def site_keys(self, site: str) -> list[Key]:
        """A site's selected series, and then the model's other variables there."""
        stored = self.model.variables(site) if self.model else ()
        return list(dict.fromkeys([*self.selected[site], *(Key(site, variable) for variable in stored)]))

    def with_whole_sites(self) -> "History":
        """For jobs that describe a site, not a series."""
        widened = copy(self)
        widened.selected = {site: self.site_keys(site) for site in self.selected}
        return widened

    def series(self, key: Key) -> Series:
        posted = self.observations.series.get(key)
        if self.model is None or not self.model.has(key):
            return self.observations.series[key].until(self.start)
        stored = self.model.history(key)
        return (stored if posted is None else stored.updated(posted)).until(self.start)

    def panel(self, keys: Iterable[Key]) -> Panel:
        members = [self.series(key) for key in keys]
        sites = {name: self.observations.site(name) for name in dict.fromkeys(member.site for member in members)}
        return Panel(self.step, self.start, members, sites, self.indices)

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
            cure = "Name a trained `model`, or give a history as `series`, `network` or `records`."
            raise InputError("There is nothing to work on.", "series", cure)
        if unknown := [site for site in only if site not in selected]:
            raise InputError(f"No series of {unknown[0]!r} was given.", "only", f"Use one of: {listing(selected)}.")
        return {site: selected[site] for site in only} if only else selected

    def _warn_of_holes(self) -> None:
        holes = {
            key.site: end
            for key, series in self.observations.series.items()
            if (end := self._stored_ends.get(key.site)) is not None and end < min(series.start, self.start)
        }
        if holes:
            self.warnings.append(
                f"There is a hole between the stored history of {listing(holes, 5)} and the posted values. "
                f"Nothing is kept between requests, so resend from {periods.label(self.step, min(holes.values()))}."
            )
