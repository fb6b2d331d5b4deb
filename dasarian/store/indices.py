"""The downloaded copy of the ocean indices that a store keeps."""

import json
import logging
import os
import uuid
from pathlib import Path

import numpy as np

from dasarian.core.arrays import read_only
from dasarian.core.errors import DasarianError, InputError
from dasarian.core.indices import NOAA_FILES, index_series
from dasarian.core.jsontext import to_json
from dasarian.core.messages import Message, verbatim
from dasarian.core.series import Indices, Series
from dasarian.reading.indices import MAX_FILE_BYTES, parse_indices
from dasarian.store.disk import write_durably

NOAA_PSL = "https://psl.noaa.gov/data/timeseries/month/data/"

logger = logging.getLogger(__name__)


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
                logger.warning("%s", Message("saved_indices.damaged"))
                found = dict(self._loaded[1])
            for index in found.values():
                read_only(index.values)
            self._loaded = stamp, found
        return self._loaded[1]

    def update(self, source: str = NOAA_PSL) -> dict[str, Message]:
        """Downloads both files. One that fails leaves its last good copy in place; the reasons are returned."""
        from http.client import HTTPException

        failures = {}
        for name, file in NOAA_FILES.items():
            try:
                self._save({**self.current(), name: self._download(name, f"{source.rstrip('/')}/{file}")})
            except DasarianError as error:
                failures[name] = error.message
            except (OSError, ValueError, HTTPException) as error:
                failures[name] = verbatim(str(error))
        return failures

    def _download(self, name: str, url: str) -> Series:
        from urllib.request import urlopen

        with urlopen(url, timeout=30) as reply:
            data = reply.read(MAX_FILE_BYTES + 1)
            if getattr(reply, "length", None):  # bytes that were promised and have not come
                raise InputError("saved_indices.cut_short", "source")
        index, saved = parse_indices(data, url).get(name), self.current().get(name)
        if index is None or (saved is not None and index.end < saved.end):
            raise InputError("saved_indices.less", "source", name=name)
        return index

    def _save(self, indices: Indices) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        staging = self.path.with_name(f".indices-{uuid.uuid4().hex}.part")
        write_durably(staging, to_json({name: (index.start, index.values) for name, index in indices.items()}))
        staging.replace(self.path)
