"""Station files or data frames in, checked series out.

`pipeline` runs the stages, each a folder: formats, headers, parsing, layout, places, values and series.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dasarian.quality.findings import Note, Question
from dasarian.reading.options import Limits, ReadOptions
from dasarian.reading.report import Report

if TYPE_CHECKING:
    from dasarian.reading.formats.containers import File
    from dasarian.reading.pipeline import read, read_files
    from dasarian.reading.result import Reading

__all__ = ["File", "Limits", "Note", "Question", "ReadOptions", "Reading", "Report", "read", "read_files"]
_NEED_PANDAS = {"File": "formats.containers", "read": "pipeline", "read_files": "pipeline", "Reading": "result"}


def __getattr__(name: str) -> Any:
    """The service describes options and reports at start, but loads pandas only for its first upload."""
    if name not in _NEED_PANDAS:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_NEED_PANDAS[name]}"), name)
