"""Writes a forecast model as it is trained. A shard goes to disk once its sites are done, so memory stays flat."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.jsontext import to_json
from dasarian.core.messages import stored
from dasarian.core.series import Key, Panel, Series
from dasarian.core.steps import Step
from dasarian.families import family_named
from dasarian.store.extras import extra_shards
from dasarian.store.model import KIND, Model, Trained
from dasarian.store.versions import Draft

SERIES_IN_SHARD = 16


class ModelWriter:
    """The version holds the series of `panel` that some family could fit."""

    def __init__(self, draft: Draft, panel: Panel) -> None:
        self._draft, self._panel = draft, panel
        self._series = {series.key: series for series in sorted(panel.series, key=lambda each: each.key)}
        self._shard_of: dict[str, str] = {}
        self._unfinished: dict[str, set[str]] = defaultdict(set)
        for position, key in enumerate(self._series):
            self._unfinished[self._shard_of.setdefault(key.site, f"sites-{position // SERIES_IN_SHARD}")].add(key.site)
        # By the shard of the sites, or "" for networks, and then by the shard that is to be written.
        self._waiting: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
        self._kept: set[Key] = set()

    def add(self, result: Trained, finished: Iterable[str] = ()) -> None:
        """No later result is of the `finished` sites."""
        for fit in result.fits:
            (site, variable), family = fit.keys[0], family_named(fit.family)
            group = "" if family.unit == "network" else self._shard_of[site]
            shard = group or f"network-{variable}"
            shard = shard if family.fits_in_request else f"{family.name}-{shard}"
            fits, fitted = self._content(group, shard)["fits"], dict(fit.fitted)
            # Skill and findings are kept as text, which loads far faster than thousands of small values.
            for key in fit.keys:
                tally, skill = result.tallies[fit.family].get(key), to_json(result.skills[fit.family].get(key)).decode()
                record = {"fit": [shard, len(fits)], "tally": tally and tally.stored(), "skill": skill}
                self._entry(key)["families"][fit.family] = record
            findings = to_json(stored(fitted.pop("findings"))).decode() if "findings" in fitted else None
            fits.append({"keys": fit.keys, "fitted": fitted, "findings": findings})
        for site in finished:
            (others := self._unfinished[self._shard_of[site]]).discard(site)
            if not others:
                self._write(self._shard_of[site])

    def publish(self, trained: Trained, options: Mapping[str, Any], *, synthetic: bool = False) -> Model:
        """`trained` is the whole run's account."""
        for group in list(self._waiting):
            self._write(group)
        panel, kept = self._panel, [series.trimmed() for key, series in self._series.items() if key in self._kept]
        variables = defaultdict(list)
        for series in kept:
            variables[series.site].append(series.variable)
        shard_of = {site: self._shard_of[site] for site in variables}
        indices = {name: {"start": index.start, "values": index.values} for name, index in panel.indices.items()}
        self._draft.add("indices", indices)
        for shard, content in extra_shards(trained.extras, shard_of):
            self._draft.add(shard, content)
        details = {
            "synthetic": synthetic,
            "step": panel.step,
            "span": {
                "first": periods.label(panel.step, min(series.start for series in kept)),
                "last": periods.label(panel.step, panel.end - 1),
            },
            "fingerprint": _fingerprint([*kept, *(panel.indices[index] for index in sorted(panel.indices))]),
            "options": options,
            "families": trained.families,
            "variables": sorted({series.variable for series in kept}),
            "indices": {name: periods.label(Step.MONTH, index.end - 1) for name, index in panel.indices.items()},
            "sites": [asdict(panel.sites[site]) | {"variables": names} for site, names in variables.items()],
            "site_shards": list(shard_of.values()),
            "skipped": [vars(skipped) for skipped in trained.skipped],
            "notes": trained.notes,
            **trained.leaderboard.tables(panel.step),
            **{name: extra.summary for name, extra in trained.extras.items() if extra.summary is not None},
        }
        # Not by `open_model`, whose cycle of references would keep the version locked after its last use.
        return Model(self._draft.publish(KIND, details))

    def _content(self, group: str, shard: str) -> dict[str, Any]:
        return self._waiting[group].setdefault(shard, {"series": defaultdict(dict), "fits": []})

    def _entry(self, key: Key) -> dict[str, Any]:
        group = self._shard_of[key.site]
        at_site = self._content(group, group)["series"][key.site]
        if key not in self._kept:
            self._kept.add(key)
            series = self._series[key].trimmed()
            entry = at_site[key.variable] = {"start": series.start, "values": series.values, "families": {}}
            if series.partial:
                entry["partial"] = dict(series.partial)
            if key in self._panel.days:
                days, entry["days"] = self._panel.days[key].trimmed(), f"days-{group}"
                daily = self._content(group, f"days-{group}")["series"]
                daily[key.site][key.variable] = {"start": days.start, "values": days.values}
        return at_site[key.variable]

    def _write(self, group: str) -> None:
        for shard, content in self._waiting.pop(group, {}).items():
            self._draft.add(shard, content)


def _fingerprint(members: Iterable[Series]) -> str:
    digest = hashlib.sha256()
    for series in members:
        digest.update(repr((*series.key, str(series.step), series.start, len(series.values))).encode())
        digest.update(np.where(np.isnan(series.values), np.inf, series.values).astype("<f8").tobytes())
    return digest.hexdigest()
