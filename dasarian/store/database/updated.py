"""A trained model as jobs see it: with the observations that have been added since."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import read_only
from dasarian.core.caching import cached_with_owner
from dasarian.core.errors import InputError
from dasarian.core.indices import merged
from dasarian.core.series import Indices, Key, Series, Site
from dasarian.core.steps import Step
from dasarian.store.database.added import Added, is_index
from dasarian.store.database.overlay import added_days, added_periods, laid_over
from dasarian.store.model import Fit, Model
from dasarian.verification.skill import Skill

# The extra in which a retrained version keeps what its added observations replaced, so that they can still be undone.
BENEATH = "added"


class UpdatedModel(Model):
    """The fits stay those of `trained`. A series that came only in batches has none, and is among the `untrained`."""

    def __init__(self, trained: Model, added: Added) -> None:
        super().__init__(trained.version)
        # A copy shares the loaded shards. `of` keeps this one while `trained` lives, so holding that itself would
        # keep its version open for ever, and so unpruned.
        self._trained, self.added = copy(trained), added
        taken = self.manifest.get(BENEATH) or {}
        # Whether the version was trained on a batch that may have been undone since.
        self._stale = taken.get("log") == added.log and added.last_undo > taken["revision"]
        # Series that the version has only from batches that were undone.
        new = self.extra(BENEATH)["new"] if self._stale else ()
        self._gone = {key for pair in new if (key := Key(*pair)) not in added.kept}
        self._new: dict[str, list[str]] = defaultdict(list)
        ends = [taken["end"] if self._stale else trained.end]
        for key, own in added.kept.items():
            usable = [kept.series for step, kept in own.items() if not self.step.finer_than(step)]
            if usable and not is_index(key):
                ends += (periods.containing(series.step, series.end, self.step) for series in usable)
                if not self._was_trained(key):
                    self._new[key.site].append(key.variable)
        self.end = max(ends)
        self.untrained = frozenset(Key(site, variable) for site, own in self._new.items() for variable in own)

    @staticmethod
    @cached_with_owner
    def of(trained: Model, added: Added) -> "UpdatedModel":
        """Made once for each state of the database."""
        return UpdatedModel(trained, added)

    def bare(self) -> "UpdatedModel":
        """As if every batch were undone, those that the version was trained on too."""
        return UpdatedModel(self.trained, Added(self.added.log, "", 0, self.added.revision + 1, 0))

    @property
    def trained(self) -> Model:
        return self._trained

    @cached_property
    def keys(self) -> list[Key]:
        return [Key(site, variable) for site in self.site_names for variable in self.variables(site)]

    @cached_property
    def indices(self) -> Indices:
        beneath = (self.extra(BENEATH) or {}).get("indices", {}) if self._stale else {}
        trained = {name: _restored(index, beneath.get(name)) for name, index in self.trained.indices.items()}
        return merged(trained, self.added.indices)

    @property
    def site_names(self) -> Sequence[str]:
        names = [*self._positions, *(site for site in self._new if site not in self._positions)]
        return [site for site in names if self.variables(site)] if self._gone else names

    def require_site(self, site: str, field: str = "site") -> None:
        if site not in self._new:
            self.trained.require_site(site, field)
            if self._gone and not self.variables(site):
                raise InputError("store.no_site", field, name=self.name, site=site, sites=self.site_names)

    def site(self, name: str) -> Site:
        if name not in self._sites:
            self.require_site(name)
            site = self.trained.site(name) if name in self._positions else Site(name)
            if self._stale and (described := self._beneath(name).get("site")):
                site = Site(**described)
            self._sites[name] = site.updated(self.added.sites.get(name, site))
        return self._sites[name]

    def variables(self, site: str) -> Sequence[str]:
        if site not in self._new and not self._gone:
            return self.trained.variables(site)
        trained = self.trained.variables(site) if site in self._positions or site not in self._new else ()
        return [*(each for each in trained if Key(site, each) not in self._gone), *self._new.get(site, ())]

    def days(self, key: Key) -> Series | None:
        own = {} if self.step is Step.HOUR else self.added.kept.get(key, {})
        return laid_over(self._trained_days(key), added_days(own))

    def _trained_history(self, key: Key) -> Series | None:
        """The record that the added readings lie over."""
        if not self._was_trained(key):
            return None
        series = self.trained.history(key)
        return _restored(series, self._replaced(key, "periods")) if self._stale else series

    def _trained_days(self, key: Key) -> Series | None:
        days = self.trained.days(key) if self._was_trained(key) else None
        if days and self._stale:
            days = _restored(days, self._replaced(key, "days"))
        return days if days and len(days.values) else None

    def fit(self, family: str, key: Key) -> Fit | None:
        return self.trained.fit(family, key) if self._was_trained(key) else None

    def skill(self, family: str, key: Key) -> Skill | None:
        return self.trained.skill(family, key) if self._was_trained(key) else None

    def extra(self, name: str, site: str | None = None) -> Any:
        return self.trained.extra(name, site)

    def _was_trained(self, key: Key) -> bool:
        return key.site in self._positions and self.trained.has(key)

    def _history(self, key: Key) -> Series:
        own = self.added.kept.get(key, {})
        # They may run on into the period that they did not finish.
        reach = periods.containing(self.step, self.trained.end + 1, Step.DAY)
        added = added_periods(own, self.step, lambda day: self._trained_days(key) if day < reach else None)
        series = laid_over(self._trained_history(key), added)
        return series or Series(*key, self.step, self.end, np.empty(0))

    def _beneath(self, site: str) -> dict[str, Any]:
        return self.extra(BENEATH, site) or {}

    def _replaced(self, key: Key, kind: str) -> dict[str, Any] | None:
        return self._beneath(key.site).get(kind, {}).get(key.variable)


def _restored(series: Series, tail: dict[str, Any] | None) -> Series:
    """With everything from the tail's start replaced by the tail, gaps too."""
    if tail is None:
        return series
    head = series.until(tail["start"])
    partial = {period: (measured, days) for period, measured, days in tail["partial"]}
    values = read_only(np.concatenate([head.values, tail["values"]]))
    return Series(*series.key, series.step, head.start, values, partial or None).trimmed()
