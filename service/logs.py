"""Logs as JSON lines on standard error. They hold no body, query string, header or exception text."""

import logging
import sys
import time
import traceback
from typing import Any

import orjson


def write_line(fields: dict[str, Any]) -> None:
    """Requests are logged with this directly: the logging module would add a tenth to a forecast's cost."""
    sys.stderr.write(orjson.dumps({"time": round(time.time(), 3), **fields}, option=orjson.OPT_APPEND_NEWLINE).decode())


def failure(error: BaseException) -> dict[str, Any]:
    """An exception's type and place. Its text is left out, since it may quote a user's data."""
    frames = traceback.extract_tb(error.__traceback__)
    return {"error": type(error).__name__, "trace": [f"{each.filename}:{each.lineno} {each.name}" for each in frames]}


class JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        details = failure(record.exc_info[1]) if record.exc_info and record.exc_info[1] else {}
        write_line(
            {"level": record.levelname.lower(), "logger": record.name, "message": record.getMessage(), **details}
        )


CONFIG = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"json": {"()": f"{__name__}.JsonHandler"}},
    "root": {"handlers": ["json"], "level": "INFO"},
}
