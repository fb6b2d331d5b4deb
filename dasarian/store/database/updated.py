"""A trained model as jobs see it: with the observations that have been added since."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.errors import CannotFitError
from dasarian.core.indices import merged
from dasarian.core.series import Indices, Key, Panel, Series, Site
from dasarian.core.steps import Step
from dasarian.families import family_named
from dasarian.store.database.added import Added, is_index
from dasarian.store.database.overlay import added_days, added_periods, laid_over
from dasarian.store.model import Fit, Model
from dasarian.verification.skill import Skill

# The extra in which a retrained version keeps what its added observations replaced, so that they can still be undone.
BENEATH = "added"
SERIES_IN_MEMORY = 4096


class UpdatedModel(Model):
    """The fits stay those of `trained`. A series that has none is fitted when it is asked for, by a quick family."""

    def __init__(self, trained: Model, added: Added) -> None:
        # The shards that are loaded stay shared.
        vars(self).update({name: each for name, each in vars(trained).items() if name not in ("keys", "indices")})
        self._trained, self.added, self._sites, self._ends = trained, added, {}, {}
        taken = self.manifest.get(BENEATH) or {}
        # Whether the version was trained on a batch that may have been undone since.
        self._stale = taken.get("log") == added.log and added.last_undo > taken["revision"]
        self._new: dict[str, list[str]] = defaultdict(list)
        ends = [taken["end"] if self._stale else trained.end]
        for key, own in added.kept.items():
            usable = [kept.series for step, kept in own.items() if not self.step.finer_than(step)]
            if usable and not is_index(key):
                ends += (periods.containing(series.step, series.end, self.step) for series in usable)
                if not self._was_trained(key):
                    self._new[key.site].append(key.variable)
        self.end = max(ends)
        self._history = lru_cache(maxsize=SERIES_IN_MEMORY)(self._laid)
        self._fits: dict[tuple[str, Key], Fit] = {}

    @staticmethod
    def of(trained: Model, added: Added) -> "UpdatedModel":
        """Made once for each state of the database."""
        latest = vars(trained).get("_updated")
        if latest is None or latest.added is not added:
            vars(trained).pop("_updated", None)
            latest = vars(trained)["_updated"] = UpdatedModel(trained, added)
        return latest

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
        return [*self._positions, *(site for site in self._new if site not in self._positions)]

    def require_site(self, site: str, field: str = "site") -> None:
        if site not in self._new:
            self.trained.require_site(site, field)

    def site(self, name: str) -> Site:
        if name not in self._sites:
            self.require_site(name)
            site = self.trained.site(name) if name in self._positions else Site(name)
            if self._stale and (described := self._beneath(name).get("site")):
                site = Site(**described)
            self._sites[name] = site.updated(self.added.sites.get(name, site))
        return self._sites[name]

    def variables(self, site: str) -> Sequence[str]:
        if site not in self._new:
            return self.trained.variables(site)
        return [*(self.trained.variables(site) if site in self._positions else ()), *self._new[site]]

    def history(self, key: Key) -> Series:
        return self._history(key)

    def days(self, key: Key) -> Series | None:
        own = {} if self.step is Step.HOUR else self.added.kept.get(key, {})
        return laid_over(self.trained_days(key), added_days(own))

    def trained_history(self, key: Key, *, bare: bool = False) -> Series | None:
        """The record that the added readings lie over. `bare` also takes out those that the version was trained on."""
        if not self._was_trained(key):
            return None
        series = self.trained.history(key)
        return _restored(series, self._replaced(key, "periods")) if bare or self._stale else series

    def trained_days(self, key: Key, *, bare: bool = False) -> Series | None:
        days = self.trained.days(key) if self._was_trained(key) else None
        if days and (bare or self._stale):
            days = _restored(days, self._replaced(key, "days"))
        return days if days and len(days.values) else None

    def fit(self, family: str, key: Key) -> Fit | None:
        if self._was_trained(key):
            return self.trained.fit(family, key)
        if not (chosen := family_named(family)).fits_in_request:
            raise CannotFitError("add.needs_training", "series", family=family)
        if (family, key) not in self._fits:
            series = self.history(key)
            unit = Panel(self.step, series.end, [series], {key.site: self.site(key.site)}, self.indices)
            self._fits[family, key] = Fit(family, [key], chosen.fit_checked(unit.until(unit.end)))
        return self._fits[family, key]

    def skill(self, family: str, key: Key) -> Skill | None:
        return self.trained.skill(family, key) if self._was_trained(key) else None

    def _was_trained(self, key: Key) -> bool:
        return key.site in self._positions and self.trained.has(key)

    def _laid(self, key: Key) -> Series:
        own = self.added.kept.get(key, {})
        added = added_periods(own, self.step, lambda: self.trained_days(key))
        series = laid_over(self.trained_history(key), added)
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
    return head.with_values(head.start, np.concatenate([head.values, tail["values"]])).trimmed()
