"""Describes the store's models from their manifests."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, overload

from dasarian.core.errors import DasarianError, InputError
from dasarian.core.steps import Step
from dasarian.jobs.context import Workspace
from dasarian.jobs.evaluate.result import Scored
from dasarian.jobs.guidance.kept import kept_guidance
from dasarian.jobs.models.result import (
    Contents,
    Fault,
    Findings,
    ListedModel,
    Models,
    ModelSite,
    ModelVersion,
    SeriesName,
    Span,
)
from dasarian.jobs.notes import stored_notes
from dasarian.store.catalog import Catalog
from dasarian.store.database.updated import UpdatedModel
from dasarian.store.model import KIND, open_model
from dasarian.store.versions import Version


@overload
def models(*, artifacts: Path | str | None = None) -> Models: ...
@overload
def models(
    name: str,
    *,
    version: int | None = None,
    family: str | None = None,
    site: str | None = None,
    artifacts: Path | str | None = None,
) -> ModelVersion: ...
def models(
    name: str | None = None,
    *,
    version: int | None = None,
    family: str | None = None,
    site: str | None = None,
    artifacts: Path | str | None = None,
) -> Models | ModelVersion:
    """Every model in the store, or the named one with what its fits found. `family` and `site` narrow those fits."""
    workspace = Workspace.at(artifacts)
    if name is not None:
        return described(workspace.catalog.version(name, version), family, site)
    if version or family or site:
        raise InputError("store.no_name", "version" if version else "family" if family else "site")
    return all_models(workspace)


def all_models(workspace: Workspace) -> Models:
    """The versions are listed even if the database of additions cannot be read."""
    names, faults = workspace.catalog.store.survey()
    found, warnings = [listed(workspace.catalog, name) for name in names], list(faults)
    try:
        found = [replace(each, added_sites=_added_sites(workspace, each)) for each in found]
    except DasarianError as error:
        warnings.append(error.message)
    return Models(models=tuple(found), warnings=tuple(warnings))


def _added_sites(workspace: Workspace, stored: ListedModel) -> tuple[ModelSite, ...]:
    if stored.kind != KIND or not (version := workspace.catalog.in_use(stored.name)):
        return ()
    if not isinstance(model := workspace.database.updated(open_model(version)), UpdatedModel):
        return ()
    touched, trained = {key.site for key in model.untrained} | model.added.sites.keys(), set(stored.sites)
    names = (name for name in model.site_names if name in touched)
    sites = (ModelSite(**vars(model.site(name)), variables=tuple(model.variables(name))) for name in names)
    return tuple(site for site in sites if site not in trained)


def listed(catalog: Catalog, name: str) -> ListedModel:
    version = catalog.in_use(name)
    return ListedModel(
        **_from_manifest(Contents, version) if version else {},
        name=name,
        versions=tuple(catalog.store.numbers(name)[::-1]),
        pinned=catalog.store.pinned(name),
        version=version.number if version else None,
        faults=tuple(Fault(version=number, fault=fault) for number, fault in catalog.faults(name).items()),
    )


def described(version: Version, family: str | None = None, site: str | None = None) -> ModelVersion:
    found = open_model(version).findings(family, site) if version.kind == KIND or family or site else []
    fits = (
        Findings(
            family=fit["family"], series=tuple(SeriesName(**each) for each in fit["series"]), findings=fit["findings"]
        )
        for fit in found
    )
    held = _from_manifest(ModelVersion, version) | vars(Scored.of(version.manifest))
    held["quality"] = stored_notes(version.manifest)
    held["guidance"] = kept_guidance(held.get("guidance"))
    return ModelVersion(**held, name=version.name, version=version.number, fits=tuple(fits))


def _from_manifest(kind: type[Contents], version: Version) -> dict[str, Any]:
    """The fields of `kind` that the manifest has, as copies, since the manifest is shared by every request."""
    manifest = version.manifest
    held = {each.name: _copied(manifest[each.name]) for each in fields(kind) if each.name in manifest}
    if "span" in held:
        held["span"] = Span(**held["span"])
    if "step" in held:
        held["step"] = Step(held["step"])
    return held | {"sites": tuple(ModelSite(**site) for site in held.get("sites", ()))}


def _copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copied(each) for key, each in value.items()}
    return tuple(map(_copied, value)) if isinstance(value, list) else value
