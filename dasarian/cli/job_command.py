"""Makes a job a command: its options are the request's fields, beside those for files and output."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from dasarian.cli import options as shared
from dasarian.cli.fields import options_for, typed
from dasarian.cli.files import FileReader
from dasarian.cli.groups import called, flattened, taking
from dasarian.cli.printing import print_warnings
from dasarian.cli.sites_table import print_parts
from dasarian.cli.speech import wording
from dasarian.core.errors import InputError
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.context import Context, Workspace
from dasarian.jobs.faults import checked
from dasarian.jobs.history import History
from dasarian.jobs.job import Asked, Found, Job
from dasarian.jobs.library import paths_among
from dasarian.jobs.monitor.request import MonitorRequest
from dasarian.jobs.plan.request import PlanRequest
from dasarian.jobs.request import HistoryRequest
from dasarian.jobs.result import About
from dasarian.report import output
from dasarian.report.formats import DRAWN, MOST_NUMBERS

_OUTPUT_HELP = (
    "Write .csv, .xlsx, .json, .parquet or .nc. Jobs that forecast also write .html (a bulletin), .svg (a map) and"
    " .geojson; verify writes .html, and weather .zip."
)
_TABLE_HELP = "The table for a CSV file. sites has a row a site."


@dataclass(frozen=True, kw_only=True)
class InputsAndOutput:
    paths: shared.Paths = None
    artifacts: shared.Artifacts = shared.DEFAULT_STORE
    index_files: shared.IndexFiles = None
    guidance_files: shared.GuidanceFiles = None
    output_format: shared.OutputFormat = shared.Format.TABLE
    output: Annotated[Path | None, Option(metavar="FILE", help=_OUTPUT_HELP)] = None
    table: Annotated[str | None, Option(metavar="NAME", help=_TABLE_HELP)] = None
    files: FileReader

    def output_kind(self, inputs: Iterable[Path]) -> str | None:
        """Refuses a file that cannot be written, before any work is done."""
        if self.table and not self.output:
            raise InputError("places.table_alone", "table")
        return output.check_output(self.output, inputs, table=self.table) if self.output else None

    def context(self, kind: str | None) -> Context:
        from dasarian.reading.indices import read_indices

        return Context(
            Workspace(self.artifacts),
            self.files.read(self.paths) if self.paths else None,
            read_indices(self.index_files or ()),
            guidance=self.guidance_files or (),
            from_today=kind in DRAWN or (kind is None and self.output_format is shared.Format.TABLE),
            most_numbers=MOST_NUMBERS.get(kind or ""),
        )


def job_command(
    job: Job[Asked, Found], print_result: Callable[..., None], *, reads_files: bool = True, prints_whole: bool = False
) -> Callable[..., None]:
    """`print_result` takes the result, and its further parameters become options too.

    With `prints_whole` it gets the result in one piece, even where files are written in parts.
    """
    own = job.request.model_fields
    has_bulletin = issubclass(job.request, HistoryRequest) and not job.files
    of_bulletin = {
        name: each for name, each in BulletinRequest.model_fields.items() if has_bulletin and name not in own
    }
    # A bulletin is always of the forecast.
    of_bulletin.pop("of", None)
    if job.request is MonitorRequest:
        of_bulletin = {name: each for name, each in of_bulletin.items() if name not in PlanRequest.model_fields}
    of_printing = list(signature(print_result).parameters.values())[1:]
    unused: dict[str, Any] = {} if "indices" in own else {"index_files": None}
    unused |= {} if "guidance" in own else {"guidance_files": None}
    if not reads_files:
        unused |= {"paths": None} | {each.name: each.default for each in flattened(FileReader)}

    def run(**values: Any) -> None:
        ends: InputsAndOutput = called(InputsAndOutput, unused | values)
        kind, more = ends.output_kind(paths_among(values | {"output": None})), typed(of_bulletin, values)
        request, language = checked(job.request, typed(own, values)), wording().language
        _check_offered(job, kind)
        if ends.output and kind in DRAWN and kind not in job.files:
            if not (has_bulletin and isinstance(request, HistoryRequest)):
                raise InputError("output.no_bulletin", "output")
            _write_bulletin(job, request, BulletinRequest.around(request, **more), ends.context(kind), ends.output)
        elif more:
            raise InputError("request.bulletin_only", next(iter(more)))
        elif drawn_only := [name for name in ("regional", "map", "boundaries") if values.get(name)]:
            raise InputError("request.drawn_only", drawn_only[0])
        elif ends.output:
            _write(job, request, ends.context(kind), ends.output, ends.table)
        elif ends.output_format is shared.Format.JSON:
            result = job.run(request, ends.context(kind))
            print_warnings(getattr(result, "warnings", ()))
            print(result.to_json(language))
        else:
            printing = partial(print_result, **{each.name: values[each.name] for each in of_printing})
            context = ends.context(kind)
            print_parts(iter([job.run(request, context)]) if prints_whole else job.parts(request, context), printing)

    for_bulletin = options_for(of_bulletin, "For a bulletin.")
    of_files = (each for each in flattened(InputsAndOutput) if each.name not in unused)
    return taking([*options_for(own), *of_printing, *of_files, *for_bulletin], run)


def _check_offered(job: Job[Asked, Found], kind: str | None) -> None:
    """Before the work, since what `add` and `issue` keep would outlast a file that is refused."""
    if kind == "zip" and kind not in job.files:
        raise InputError("weather.only_archive", "output")
    if kind == "geojson" and not issubclass(job.result, About):
        raise InputError("places.no_sites", "output")


def _write_bulletin(
    job: Job[Asked, Found], request: Asked, whole: BulletinRequest, context: Context, path: Path
) -> None:
    """It is drawn before anything is kept, and appears after."""
    with output.replacing(path) as draft:

        def draw(_: object = None) -> None:
            default_map, kind = getattr(job.result, "default_map", ""), path.suffix.lower()[1:]
            text = output.drawn(whole, History.of(whole, context), kind, wording().language, default_map)
            draft.write_text(text, encoding="utf-8")

        if job.keeps:
            context.before_keeping = draw
            job.run(request, context)
        else:
            draw()


def _write(job: Job[Asked, Found], request: Asked, context: Context, path: Path, table: str | None) -> None:
    warnings: list[str] = []

    def noted(result: Found) -> Found:
        warnings[:] = getattr(result, "warnings", ())
        return result

    if table:
        context.before_keeping = lambda result: result.table(table)
    parts = iter([job.run(request, context)]) if path.suffix.lower() == ".json" else job.parts(request, context)
    output.write_file(map(noted, parts), path, wording().language, table)
    print_warnings(warnings)
