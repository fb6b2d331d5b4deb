"""Makes a job a function of the library, whose keywords are the request's fields."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from inspect import Parameter, Signature
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import orjson

from dasarian.core.errors import InputError
from dasarian.jobs.context import Context, Workspace
from dasarian.jobs.faults import checked
from dasarian.jobs.guidance.given import split_files
from dasarian.jobs.job import Asked, Found, Job
from dasarian.jobs.places.files import FROM_FILES, with_files_read

if TYPE_CHECKING:
    from dasarian.reading import Reading

Returned = TypeVar("Returned", covariant=True)

_MAY_BE_FILES = (*FROM_FILES, "guidance", "guidance_files", "exports")
_COMMON = """
data: what `dasarian.read` returns or takes, such as a path, a data frame or an xarray object.
artifacts: The store of trained models. Default: DASARIAN_ARTIFACTS, or else ./artifacts.
"""


class Function(Protocol[Returned]):
    def __call__(self, data: object = None, *, artifacts: Path | str | None = None, **fields: Any) -> Returned: ...


def as_function(job: Job[Asked, Found]) -> Function[Found]:
    def function(data: object = None, *, artifacts: Path | str | None = None, **fields: Any) -> Found:
        inputs = list(paths_among(fields))
        fields, guidance = split_files(fields)
        if data is not None:
            _refuse_reading_options(job, fields)
        request = checked(job.request, as_json(fields))
        context = Context(Workspace.at(artifacts), reading_of(data, fields), guidance=guidance)
        inputs += map(Path, context.data.inputs if context.data else ())
        result = job.run(request, context)
        return replace(result, _inputs=[each.absolute() for each in inputs]) if inputs else result

    declared = job.request.model_fields
    keywords = {name: Parameter.empty if each.is_required() else each.default for name, each in declared.items()}
    function.__dict__["__signature__"] = Signature(
        [
            Parameter("data", Parameter.POSITIONAL_OR_KEYWORD, default=None),
            *(Parameter(name, Parameter.KEYWORD_ONLY, default=each) for name, each in keywords.items()),
            Parameter("artifacts", Parameter.KEYWORD_ONLY, default=None),
        ],
        return_annotation=job.result,
    )
    meanings = "\n".join(f"{name}: {each.description}" for name, each in declared.items() if each.description)
    function.__doc__ = f"{job.summary}\n{_COMMON}{meanings}"
    function.__name__ = function.__qualname__ = job.name
    function.__module__ = "dasarian"
    return function


def _refuse_reading_options(job: Job[Asked, Found], fields: Mapping[str, Any]) -> None:
    """The command line takes them beside the job's own, so they are easily given to the wrong function."""
    from dasarian.reading import ReadOptions

    for name, value in fields.items():
        is_table = name == "sites" and (isinstance(value, str | PathLike) or hasattr(value, "columns"))
        is_option = name in (*ReadOptions.model_fields, "corrections") and name not in job.request.model_fields
        if is_table or is_option:
            raise InputError("request.of_reading", name, name=name, job=job.name)


def paths_among(fields: Mapping[str, Any]) -> Iterator[Path]:
    """The files and folders that keywords or options name. Guidance may be given as SOURCE=FILE."""
    for name, value in fields.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            if isinstance(each, PathLike) or (isinstance(each, str) and name in _MAY_BE_FILES):
                yield Path(each)
            if isinstance(each, str) and name.startswith("guidance") and (named := each.partition("=")[2]):
                yield Path(named)


def as_json(fields: Mapping[str, Any]) -> Any:
    """Keywords as a route would get them: arrays become lists, NaN becomes a gap, and dates become text."""

    def plain(value: Any) -> object:
        if hasattr(value, "tolist"):
            return value.tolist()
        return list(value) if isinstance(value, set | range) else str(value)

    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    return orjson.loads(orjson.dumps(with_files_read(fields), default=plain, option=options))


def reading_of(data: Any, fields: Mapping[str, Any]) -> "Reading | None":
    if data is None:
        return None
    from dasarian.reading import Reading, ReadOptions, read

    shared = {name: value for name in ("units", "keep_implausible", "allow_future") if (value := fields.get(name))}
    return data if isinstance(data, Reading) else read(data, ReadOptions.of(shared))
