"""What every job's result can do, and what those that come from a history say of themselves."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import dasarian
from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.core.jsontext import to_json
from dasarian.core.language import Language
from dasarian.core.messages import Message
from dasarian.core.parts import Hidden, Notice, Text, hidden, part
from dasarian.core.steps import Step
from dasarian.core.wording import api_wording
from dasarian.jobs.guidance.result import NO_GUIDANCE, GuidanceUse, Supposed
from dasarian.jobs.history import History
from dasarian.jobs.places.result import Place
from dasarian.jobs.places.table import WHERE, sites_table
from dasarian.jobs.request import HistoryRequest
from dasarian.jobs.table import SITE, Column, Row, Table
from dasarian.store.model import Skipped

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr


@part
class Result:
    """Files and charts are made above this layer, so those methods call the library's function of the same name."""

    _inputs: Hidden[Sequence[Path] | None] = hidden()

    @property
    def inputs(self) -> Sequence[Path]:
        """The files and folders that a function of the library read for it, which `save` never replaces."""
        return self._inputs or ()

    def tables(self) -> Mapping[str, Table]:
        """By name. The first is the result as one flat table."""
        raise NotImplementedError

    def sheets(self) -> Mapping[str, Table]:
        """A workbook's tables. Each is named by the text `sheet.NAME`."""
        return self.tables()

    def table(self, name: str | None = None) -> Table:
        tables = self.tables()
        if name is not None and name not in tables:
            raise InputError("request.choice", "table", allowed=tables)
        return tables[name or next(iter(tables))]

    def to_json(self, lang: Language | str = Language.ENGLISH) -> str:
        """The text that the route answers."""
        return to_json(self, api_wording(Language(lang))).decode()

    def to_pandas(self, table: str | None = None) -> "pd.DataFrame":
        """The flat table that a CSV holds, or another of `tables`."""
        return self.table(table).to_pandas()

    def to_xarray(self) -> "xr.Dataset":
        return dasarian.to_xarray(self)

    def save(self, path: Path | str, lang: Language | str = Language.ENGLISH, **bulletin: Any) -> None:
        """In the format of the path's suffix. A bulletin also takes the keywords of `classify` and `plan`."""
        dasarian.save(self, path, lang, **bulletin)

    def _repr_html_(self) -> str:
        return dasarian.to_html(self)


@dataclass(frozen=True)
class Origin:
    """What a result was worked out from, which a bulletin of it needs."""

    request: HistoryRequest
    history: History


@part
class About(Result):
    model: str | None
    version: int | None
    family: str | None
    synthetic: bool
    step: Step
    start: str
    indices: dict[str, str]
    """The last month known of each ocean index."""
    guidance: GuidanceUse
    """The weather centres' forecasts that were used, or why none was."""
    scenario: Sequence[Supposed]
    """Empty, unless the answer is a what-if and no forecast."""
    warnings: list[Text]
    notices: list[Notice]
    """The warnings with their codes."""
    skipped: Sequence[Skipped]
    places: Sequence[Place]
    """The gauges or cells behind each place or area that was asked for."""
    _origin: Hidden[Origin] = hidden()

    @property
    def origin(self) -> Origin:
        return self._origin

    default_map: ClassVar[str] = "outlook"

    def table(self, name: str | None = None) -> Table:
        """`sites` has a row for each site, with its coordinates."""
        if name != "sites":
            if name is not None and name not in (tables := self.tables()):
                raise InputError("request.choice", "table", allowed=[*tables, "sites"])
            return super().table(name)
        return self.with_source(sites_table(self.origin.history, self.site_figures(), {each.name for each in SOURCE}))

    def site_figures(self) -> Table:
        """The site, and what the job says of it in one row. By default that is its first table of that shape."""
        table = next((each for each in self.tables().values() if list(each.keys) == ["site"]), None)
        if table is None:
            return Table([SITE], zip(self.origin.history.selected))
        said = {each.name for each in (*WHERE, *SOURCE)}
        kept = [at for at, column in enumerate(table.columns) if column.name not in said]
        return Table([table.columns[at] for at in kept], (tuple(row[at] for at in kept) for row in table.rows))

    def with_source(self, table: Table) -> Table:
        """With the columns that say where each row came from."""
        columns, source = self.source_columns()
        return Table([*table.columns, *columns], (row + source for row in table.rows), table.keys)

    def source_columns(self) -> tuple[Sequence[Column], Row]:
        """With their cells. A scenario's rows say so, since a table travels without its warnings."""
        source: Row = (self.family, self.model, self.version, self.synthetic)
        if not self.scenario:
            return SOURCE, source
        supposed = " ".join(f"{each.index}={each.value:g}@{each.month[:7]}" for each in self.scenario)
        return (*SOURCE, Column("scenario", "text")), (*source, supposed)


SOURCE = (Column("family", "text"), Column("model", "text"), Column("version", "count"), Column("synthetic", "flag"))


def about(
    request: HistoryRequest,
    history: History,
    *,
    family: str | None = None,
    indices: Mapping[str, str] | None = None,
    warnings: Iterable[Message] = (),
    skipped: Iterable[Skipped] = (),
    guidance: GuidanceUse = NO_GUIDANCE,
    scenario: Sequence[Supposed] = (),
) -> About:
    """`warnings` follow the history's own. A job's result is built from `**vars()` of this."""
    model, once = history.model, list(dict.fromkeys([*history.warnings, *warnings]))
    return About(
        model=model.name if model else None,
        version=model.version.number if model else None,
        family=family,
        synthetic=history.synthetic,
        step=history.step,
        start=periods.label(history.step, history.start),
        indices=dict(indices or {}),
        guidance=guidance,
        scenario=scenario,
        warnings=once,
        notices=[Notice.of(each) for each in once],
        skipped=(*history.skipped, *skipped),
        places=history.places,
        _origin=Origin(request, history),
    )
