"""The store's models, and one version in full."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dasarian.core.parts import Text, part
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.jobs.evaluate.result import Scored
from dasarian.jobs.guidance.result import KeptGuidance
from dasarian.jobs.result import Result
from dasarian.jobs.table import Column, Row, Table
from dasarian.quality.findings import Note


@part
class Span:
    first: str
    last: str


@dataclass(frozen=True)
class ModelSite(Site):
    variables: Sequence[str] = ()


@part
class Contents:
    """What a version holds. An MTS analysis has no step, families or indices."""

    name: str
    kind: str | None = None
    created: str | None = None
    synthetic: bool = False
    step: Step | None = None
    span: Span | None = None
    families: Sequence[str] = ()
    variables: Sequence[str] = ()
    indices: Mapping[str, str] = field(default_factory=dict)
    """The last month known of each ocean index."""
    sites: Sequence[ModelSite] = ()


@part
class Fault:
    version: int
    fault: Text


@part
class ListedModel(Contents):
    versions: Sequence[int]
    pinned: int | None
    version: int | None
    """The one in use: the pinned or the newest that is whole."""
    faults: Sequence[Fault]
    added_sites: Sequence[ModelSite] = ()
    """Those that batches have brought since training, or given another variable or place, as they now stand."""

    def row(self) -> Row:
        span = (self.span.first, self.span.last) if self.span else (None, None)
        held = (self.kind, self.synthetic, self.step, *span, " ".join(self.families), len(self.sites))
        return (self.name, self.version, self.pinned, *held)


@part
class Models(Result):
    models: Sequence[ListedModel]
    warnings: Sequence[Text] = ()
    """Of folders that cannot be read."""

    def tables(self) -> Mapping[str, Table]:
        by_hour = any(model.step is Step.HOUR for model in self.models)
        span = (Column(name, "time" if by_hour else "date") for name in ("from", "to"))
        columns = [
            *(Column("name", "text"), Column("version", "count"), Column("pinned", "count"), Column("kind", "text")),
            *(Column("synthetic", "flag"), Column("step", "text"), *span),
            *(Column("families", "text"), Column("sites", "count")),
        ]
        return {"models": Table(columns, map(ListedModel.row, self.models), ["name"])}


@part
class SeriesName:
    site: str
    variable: str


@part
class Findings:
    family: str
    series: Sequence[SeriesName]
    findings: Mapping[str, Any]
    """A `summary` and, by family, the order, weights, coefficients, epochs, settings or importance."""


@part
class ModelVersion(Scored, Contents):
    """A version's manifest, and what its fits found."""

    version: int
    format: int
    libraries: Mapping[str, str]
    fingerprint: str | None = None
    """Of the data that it was trained on."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those that it was trained with, by family."""
    quality: Sequence[Note] = ()
    """What was assumed, changed or left out in the data: the gravest 500 notes."""
    guidance: KeptGuidance | None = None
    """The weather centres' forecasts that it learnt from, and its skill with and without them."""
    fits: Sequence[Findings]
    site_shards: Sequence[str] = field(default=(), repr=False)
    checksums: Mapping[str, str] = field(repr=False)
    sizes: Mapping[str, int] = field(repr=False)
    checksum: str
