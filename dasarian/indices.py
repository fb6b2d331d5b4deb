"""The ocean indices: checking and merging them, and keeping a downloaded copy in the store."""

import json
import logging
import os
import uuid
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dasarian import periods
from dasarian.errors import DasarianError, InputError, listing
from dasarian.jsontext import to_json
from dasarian.series import Indices, Series
from dasarian.steps import Step
from dasarian.store.disk import write_durably

OCEAN = "ocean"
NOAA_PSL = "https://psl.noaa.gov/data/timeseries/month/data/"
NOAA_FILES = {"nino34": "nino34.long.anom.csv", "dmi": "dmi.had.long.csv"}
LARGEST_ANOMALY = 6.0  # °C; the strongest El Niño on record stayed under 3
MAX_FILE_BYTES = 5_000_000

logger = logging.getLogger(__name__)


def index_series(name: str, start: int, values: np.ndarray, field: str) -> Series:
    """A checked monthly index, without gaps at its ends."""
    if name not in NOAA_FILES:
        raise InputError(f"{name[:40]!r} is not an ocean index.", field, f"Use one of: {listing(NOAA_FILES)}.")
    if (wrong := np.abs(values) > LARGEST_ANOMALY).any():
        where = int(wrong.argmax())
        problem = f"{name} is {values[where]:g} in {periods.label(Step.MONTH, start + where)[:7]}."
        raise InputError(problem, field, "Give anomalies in °C, and leave a missing month empty.")
    return Series(OCEAN, name, Step.MONTH, start, values).trimmed()


def merged(*layers: Indices) -> dict[str, Series]:
    """Later layers extend or replace earlier ones."""
    result: dict[str, Series] = {}
    for layer in layers:
        for name, index in layer.items():
            if len(index.values):
                result[name] = result[name].updated(index) if name in result else index
    return result


def read_indices(paths: Iterable[Path | str]) -> dict[str, Series]:
    """Later files extend or replace earlier ones."""
    return merged(*(parse_indices(Path(path), str(path)) for path in paths))


def parse_indices(content: bytes | Path, source: str) -> dict[str, Series]:
    from dasarian.reading import File, Limits, read_files
    from dasarian.reading.report import UnsettledError

    try:
        found = read_files([File(source, content)], limits=Limits(size=MAX_FILE_BYTES)).indices
    except UnsettledError as error:
        if error.questions[0].option == "date_order":
            raise InputError("The order of day and month is unclear.", source, "Write months as 2026-01.") from None
        found = {}
    if not found:
        raise InputError("No ocean index was found.", source, "Give a table headed date,nino34,dmi, or a NOAA file.")
    return dict(found)


class SavedIndices:
    """The copy that `dasarian indices update` keeps in a store."""

    def __init__(self, store: Path | str) -> None:
        self.path = Path(store) / ".indices.json"
        self._loaded: tuple[object, Indices] = (None, {})

    def current(self) -> Indices:
        if not os.access(self.path, os.F_OK):
            return {}
        status = self.path.stat()
        if (stamp := (status.st_ino, status.st_mtime_ns)) != self._loaded[0]:
            try:
                saved = json.loads(self.path.read_bytes()).items()
                found = {name: index_series(name, start, np.array(row, float), name) for name, (start, row) in saved}
            except (ValueError, TypeError, AttributeError, InputError):
                logger.warning("The saved ocean indices are damaged. `dasarian indices update` replaces them.")
                found = dict(self._loaded[1])
            self._loaded = stamp, found
        return self._loaded[1]

    def update(self, source: str = NOAA_PSL) -> dict[str, str]:
        """Downloads both files. One that fails leaves its last good copy in place; the reasons are returned."""
        from http.client import HTTPException

        failures = {}
        for name, file in NOAA_FILES.items():
            try:
                self._save({**self.current(), name: self._download(name, f"{source.rstrip('/')}/{file}")})
            except (OSError, ValueError, HTTPException, DasarianError) as error:
                failures[name] = str(error)
        return failures

    def _download(self, name: str, url: str) -> Series:
        from urllib.request import urlopen

        with urlopen(url, timeout=30) as reply:
            data = reply.read(MAX_FILE_BYTES + 1)
            if getattr(reply, "length", None):  # bytes that were promised and have not come
                raise InputError("The download is cut short or too large.", url)
        index, saved = parse_indices(data, url).get(name), self.current().get(name)
        if index is None or (saved is not None and index.end < saved.end):
            raise InputError(f"It holds less of {name} than is expected.", url)
        return index

    def _save(self, indices: Indices) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        staging = self.path.with_name(f".indices-{uuid.uuid4().hex}.part")
        write_durably(staging, to_json({name: (index.start, index.values) for name, index in indices.items()}))
        staging.replace(self.path)
