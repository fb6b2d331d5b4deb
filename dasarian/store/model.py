"""A trained forecast model, and how it lies in a version's manifest and shards.

A site's history, fits and backtest share one shard with a few other sites, and are loaded when first asked for. The
slow families' fits, and what they found, lie in shards of their own, and so cost the default forecast nothing. So
do the daily records.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import orjson

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.indices import OCEAN
from dasarian.core.messages import Message, restored
from dasarian.core.parts import Text
from dasarian.core.series import Indices, Key, Series, Site
from dasarian.core.steps import Step
from dasarian.families import REGISTRY, family_named
from dasarian.families.family import Fitted
from dasarian.store.catalog import opener
from dasarian.store.extras import Extra, shard_name
from dasarian.store.versions import Version
from dasarian.verification.leaderboard import Leaderboard
from dasarian.verification.skill import Skill
from dasarian.verification.tally import Tally

KIND = "forecast"
SHARDS_IN_MEMORY = 256
SKILLS_IN_MEMORY = 4096
SERIES_IN_MEMORY = 4096
EXTRA_SHARDS_IN_MEMORY = 64
DAILY_SHARDS_IN_MEMORY = 16


@dataclass(frozen=True)
class Fit:
    """One family fitted to one unit of work."""

    family: str
    keys: Sequence[Key]
    fitted: Fitted


@dataclass(frozen=True)
class Skipped:
    site: str
    variable: str
    family: str
    reason: Text


@dataclass
class Trained:
    """What training produced. `tallies` and `skills` are by family, then by series."""

    fits: list[Fit] = field(default_factory=list)
    tallies: dict[str, dict[Key, Tally]] = field(default_factory=lambda: defaultdict(dict))
    skills: dict[str, dict[Key, dict[str, Any]]] = field(default_factory=lambda: defaultdict(dict))
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    extras: dict[str, Extra] = field(default_factory=dict)
    # These two count every result that was added, whether or not its fits were kept.
    fitted: dict[str, set[Key]] = field(default_factory=dict)
    leaderboard: Leaderboard = field(default_factory=Leaderboard)

    @property
    def families(self) -> list[str]:
        return [name for name in REGISTRY if name in self.fitted]

    def add(self, other: "Trained", *, keep_fits: bool = True) -> None:
        self.skipped += other.skipped
        for fit in other.fits:
            self.fitted.setdefault(fit.family, set()).update(fit.keys)
        self.leaderboard.add(other.tallies)
        if keep_fits:
            self.fits += other.fits
            for family, tallies in other.tallies.items():
                self.tallies[family] |= tallies
                self.skills[family] |= other.skills[family]


class Model:
    # The series that were added since training, and so have no fit.
    untrained: frozenset[Key] = frozenset()

    def __init__(self, version: Version) -> None:
        self.version, self.manifest = version, version.manifest
        self.name, self.step = version.name, Step(self.manifest["step"])
        self.end = periods.parse_period(self.step, self.manifest["span"]["last"]) + 1
        self._shard = lru_cache(maxsize=SHARDS_IN_MEMORY)(version.load)
        self._daily_shard = lru_cache(maxsize=DAILY_SHARDS_IN_MEMORY)(version.load)
        self._extra = lru_cache(maxsize=EXTRA_SHARDS_IN_MEMORY)(lambda shard: restored(version.load(shard)))
        self._positions = {site["name"]: position for position, site in enumerate(self.manifest["sites"])}
        self._sites: dict[str, Site] = {}
        self._skills: dict[tuple[str, Key], Skill | None] = {}
        self._ends: dict[str, int] = {}
        self._histories: dict[Key, Series] = {}

    @property
    def trained(self) -> "Model":
        """The version alone, without observations that were added since."""
        return self

    @cached_property
    def keys(self) -> list[Key]:
        return [Key(site["name"], variable) for site in self.manifest["sites"] for variable in site["variables"]]

    @cached_property
    def indices(self) -> Indices:
        stored = self._shard("indices").items()
        return {name: Series(OCEAN, name, Step.MONTH, each["start"], each["values"]) for name, each in stored}

    @property
    def site_names(self) -> Sequence[str]:
        return list(self._positions)

    def site(self, name: str) -> Site:
        if name not in self._sites:
            described = self.manifest["sites"][self._position(name)]
            self._sites[name] = Site(**{field: value for field, value in described.items() if field != "variables"})
        return self._sites[name]

    def variables(self, site: str) -> Sequence[str]:
        return self.manifest["sites"][self._position(site)]["variables"]

    def history(self, key: Key) -> Series:
        """The same object for a while, so that what is worked out from it can be kept with it."""
        if (series := self._histories.get(key)) is None:
            if len(self._histories) >= SERIES_IN_MEMORY:
                self._histories.clear()
            series = self._histories[key] = self._history(key)
        return series

    def _history(self, key: Key) -> Series:
        entry = self._entry(key)
        return Series(*key, self.step, entry["start"], entry["values"], entry.get("partial"))

    def days(self, key: Key) -> Series | None:
        """The daily record, if the series was trained from one."""
        if not self.has(key) or (shard := self._entry(key).get("days")) is None:
            return None
        entry = self._daily_shard(shard)["series"][key.site][key.variable]
        return Series(*key, Step.DAY, entry["start"], entry["values"])

    def fit(self, family: str, key: Key) -> Fit | None:
        """The fit that forecasts this series, if that family has one."""
        if (record := self._entry(key)["families"].get(family)) is None:
            return None
        shard, position = record["fit"]
        stored = self._shard(shard)["fits"][position]
        return Fit(family, [Key(*pair) for pair in stored["keys"]], stored["fitted"])

    def findings(self, family: str | None = None, site: str | None = None) -> list[dict[str, Any]]:
        """What each fit of the slow families found, or those of one family or at one site."""
        if family is not None:
            self.require_family(family)
        names = [family] if family else self.manifest["families"]
        keys = self.keys if site is None else [Key(site, variable) for variable in self.variables(site)]
        found = []
        for name in (name for name in names if not family_named(name).fits_in_request):
            records = (self._entry(key)["families"].get(name) for key in keys)
            for shard, position in dict.fromkeys(tuple(record["fit"]) for record in records if record):
                stored = self._shard(shard)["fits"][position]
                series = [Key(*pair)._asdict() for pair in stored["keys"]]
                findings = restored(json.loads(stored["findings"] or "{}"))
                found.append({"family": name, "series": series, "findings": findings})
        return found

    def skill(self, family: str, key: Key) -> Skill | None:
        if len(self._skills) > SKILLS_IN_MEMORY:
            self._skills = {}
        if (family, key) not in (known := self._skills):
            stored = self._entry(key)["families"][family]["skill"]
            stored = orjson.loads(stored) if isinstance(stored, str) else stored
            known[family, key] = stored and Skill.of(stored)
        return known[family, key]

    def score_tables(self, sites: Sequence[str] = ()) -> Mapping[str, Any]:
        """The backtest's `leaderboard` and `scores`, pooled over these sites or over all."""
        if not sites:
            return self.manifest
        tallies: dict[str, dict[Key, Tally]] = defaultdict(dict)
        for key in (Key(site, variable) for site in sites for variable in self.variables(site)):
            for family, record in self._entry(key)["families"].items():
                if record["tally"]:
                    tallies[family][key] = Tally.from_stored(record["tally"])
        return Leaderboard().add(tallies).tables(self.step)

    def extra(self, name: str, site: str | None = None) -> Any:
        """What a feature kept for this site, or for the whole model. None if it kept nothing. Do not change it."""
        if site is not None and site not in self._positions:
            return None
        shard = shard_name(name, None if site is None else self.manifest["site_shards"][self._positions[site]])
        if shard not in self.manifest["sizes"]:
            return None
        return self._extra(shard) if site is None else self._extra(shard).get(site)

    def require_site(self, site: str, field: str = "site") -> None:
        if site not in self._positions:
            raise InputError("store.no_site", field, name=self.name, site=site, sites=self._positions)

    def require_family(self, family: str) -> None:
        if family not in self.manifest["families"]:
            named: dict[str, Any] = {"name": self.name, "number": self.version.number, "family": family[:40]}
            raise InputError("store.no_family", "family", **named, families=self.manifest["families"])

    def has(self, key: Key) -> bool:
        return key.variable in self.variables(key.site)

    def site_end(self, site: str) -> int:
        """The period after the site's last stored observation."""
        if site not in self._ends:
            self._ends[site] = max(self.history(Key(site, variable)).end for variable in self.variables(site))
        return self._ends[site]

    def _position(self, site: str) -> int:
        self.require_site(site)
        return self._positions[site]

    def _entry(self, key: Key) -> dict[str, Any]:
        return self._shard(self.manifest["site_shards"][self._position(key.site)])["series"][key.site][key.variable]


open_model = opener(KIND, Model)
