"""Station files in, checked series out: bytes → cells → header → columns → units → series or records → checks."""

from dasarian.reading.containers import File
from dasarian.reading.options import Limits, ReadOptions
from dasarian.reading.pipeline import read, read_files
from dasarian.reading.report import Note, Question, Report
from dasarian.reading.result import Reading

__all__ = ["File", "Limits", "Note", "Question", "ReadOptions", "Reading", "Report", "read", "read_files"]
