"""Writes a result to a file, whole or not at all, and never over the data that it came from."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from dasarian.core.errors import InputError
from dasarian.core.language import Interface, Language
from dasarian.core.wording import Wording
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.forecast.result import ForecastResult
from dasarian.jobs.history import History
from dasarian.jobs.result import About, Result
from dasarian.report.formats import DRAWN, KINDS
from dasarian.report.gridded import Cells

if TYPE_CHECKING:
    import xarray as xr


def save(
    result: Result,
    path: Path | str,
    lang: Language | str = Language.ENGLISH,
    *,
    table: str | None = None,
    **bulletin: Any,
) -> None:
    """In the format of the path's suffix. A bulletin or a map also takes the keywords of `classify` and `plan`.

    `table` chooses among the result's tables for a CSV or Parquet file.
    """
    from dasarian.jobs.library import as_json, paths_among
    from dasarian.jobs.scheme.result import SchemeResult
    from dasarian.jobs.verify.result import Verification

    path, language = Path(path), Language(lang)
    kind = check_output(path, [*result.inputs, *paths_among(bulletin)], "path", table)
    if kind not in DRAWN or (kind == "html" and isinstance(result, SchemeResult | Verification)):
        if bulletin:
            raise InputError("request.bulletin_only", next(iter(bulletin)))
        write_file(iter([result]), path, language, table)
    elif isinstance(result, About):
        request, history = BulletinRequest.around(result.origin.request, **as_json(bulletin)), result.origin.history
        write_bulletin(request, history if request.start else history.from_today(), path, language, result.default_map)
    else:
        raise InputError("output.unknown_format", "path", name=path.name, suffixes=_suffixes(but=kind))


def to_xarray(result: Result) -> "xr.Dataset":
    """What a NetCDF file of the result holds."""
    if isinstance(result, ForecastResult):
        from dasarian.report.netcdf import forecast_dataset

        return forecast_dataset(result)
    return _on_grid(_flat_dataset([result]), result)


def _on_grid(dataset: "xr.Dataset", result: Result) -> "xr.Dataset":
    cells = Cells.of(result.origin.history) if isinstance(result, About) and "site" in dataset.dims else None
    return cells.laid_out(dataset) if cells else dataset


def _flat_dataset(parts: Iterable[Result]) -> "xr.Dataset":
    import pandas as pd

    frames = []
    for part in parts:
        flat = part.table()
        frames.append(flat.to_pandas())
    frame = pd.concat(frames, ignore_index=True)
    # NetCDF has no type for a whole number or a flag that may be missing.
    frame = frame.astype({each.name: float for each in flat.columns if each.kind in ("count", "flag")})
    frame = frame.astype({each.name: object for each in flat.columns if each.kind == "text"})
    return (frame.set_index(list(flat.keys)) if flat.keys else frame).to_xarray()


def _suffixes(but: str = "") -> Sequence[str]:
    return [f".{kind}" for kind in KINDS if kind != but]


def check_output(path: Path, inputs: Iterable[Path], field: str = "output", table: str | None = None) -> str:
    """Gives the kind of file. `inputs` are the files and folders that the job reads."""
    if (kind := path.suffix.lower()[1:]) not in KINDS:
        raise InputError("output.unknown_format", field, name=path.name, suffixes=_suffixes())
    if table and kind not in ("csv", "parquet"):
        raise InputError("places.table_alone", "table")
    if kind == "parquet" and not find_spec("pyarrow"):
        raise InputError("output.needs_extra", field, suffix=".parquet", module="pyarrow", name="parquet")
    if not path.parent.is_dir() or path.is_dir():
        raise InputError("output.unwritable", field, path=path)
    if path.exists() and any(path.samefile(each) for each in _files(inputs, kind)):
        raise InputError("output.is_input", field, path=path)
    return kind


def _files(inputs: Iterable[Path], kind: str) -> Iterator[Path]:
    for given in inputs:
        if given.is_file():
            yield given
        # A bulletin is never read as data, so one in a folder of data may be replaced.
        elif kind not in DRAWN:
            yield from filter(Path.is_file, given.rglob("*"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` only if all goes well."""
    draft = path.with_name(f".dasarian-{os.urandom(8).hex()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def drawn(request: BulletinRequest, history: History, kind: str, language: Language, default_map: str) -> str:
    """The bulletin, or for svg one map."""
    if kind == "svg":
        from dasarian.report.regional import one_map

        return one_map(request, history, request.map or default_map, language)
    from dasarian.report.bulletin import bulletin

    return bulletin(request, history, language)


def write_bulletin(
    request: BulletinRequest, history: History, path: Path, language: Language, default_map: str = "outlook"
) -> None:
    with replacing(path) as draft:
        draft.write_text(drawn(request, history, path.suffix.lower()[1:], language, default_map), encoding="utf-8")


def write_file(parts: Iterator[Result], path: Path, language: Language, table: str | None = None) -> None:
    """`parts` are a result's, and JSON takes only one."""
    kind = path.suffix.lower()[1:]
    with replacing(path) as draft:
        if kind == "nc":
            _write_netcdf(parts, draft)
        else:
            with draft.open("wb") as file:
                write_stream(parts, file, kind, language, table)


def _write_netcdf(parts: Iterator[Any], path: Path) -> None:
    if isinstance(first := next(parts), ForecastResult):
        from dasarian.report.netcdf import write_forecast

        write_forecast(chain([first], parts), path)
    else:
        _on_grid(_flat_dataset(chain([first], parts)), first).to_netcdf(path)


def write_stream(
    parts: Iterator[Result], file: BinaryIO, kind: str, language: Language, table: str | None = None
) -> None:
    t = Wording(language, Interface.PAPER)
    if kind == "csv":
        from dasarian.report.delimited import write_csv

        write_csv((each.table(table) for each in parts), file, t)
    elif kind == "xlsx":
        from dasarian.report.workbook import write_workbook

        write_workbook(parts, file, t)
    elif kind == "zip":
        from dasarian.report.crop_files import write_archive

        write_archive(parts, file, t)
    elif kind == "geojson":
        from dasarian.report.geojson import write_geojson

        write_geojson(parts, file, t)
    elif kind == "parquet":
        from dasarian.report.parquet import write_parquet

        write_parquet((each.table(table) for each in parts), file)
    else:
        from dasarian.jobs.scheme.result import SchemeResult
        from dasarian.jobs.verify.result import Verification

        (whole,) = parts
        if kind == "html" and isinstance(whole, SchemeResult):
            from dasarian.report.scheme import scheme_page

            file.write(scheme_page(whole, t).encode())
        elif kind == "html" and isinstance(whole, Verification):
            from dasarian.report.bulletin import document
            from dasarian.report.sections.verification import verification_sheet

            file.write(document(t("verify.title"), verification_sheet(whole, t), t).encode())
        else:
            file.write(whole.to_json(language).encode())
