"""The downloaded copy of the ocean indices that a store keeps."""

import json
import logging
import os
import uuid
from pathlib import Path

import numpy as np

from dasarian.core.arrays import read_only
from dasarian.core.errors import DasarianError, InputError
from dasarian.core.indices import INDICES, carried_on, index_series
from dasarian.core.jsontext import to_json
from dasarian.core.messages import Message, verbatim
from dasarian.core.series import Indices, Series
from dasarian.reading.indices import MAX_FILE_BYTES, parse_indices
from dasarian.store.disk import write_durably

# Weekly values are kept apart, under this ending, so that the monthly file takes their place when it catches up.
_WEEKLY = "-weekly"
_URLS = {name: index.url for name, index in INDICES.items()}
_URLS |= {name + _WEEKLY: index.weekly_url for name, index in INDICES.items() if index.weekly_url}
# A mirror need hold no other files than these.
_ESSENTIAL = ("nino34", "dmi")

logger = logging.getLogger(__name__)


class SavedIndices:
    """The copy that `dasarian indices update` keeps in a store."""

    def __init__(self, store: Path | str) -> None:
        self.path = Path(store) / ".indices.json"
        self._loaded: tuple[object, Indices, Indices] = (None, {}, {})

    def current(self) -> Indices:
        return self._load()[1]

    def _load(self) -> tuple[Indices, Indices]:
        """Each download, and the indices that they make together."""
        if not os.access(self.path, os.F_OK):
            return {}, {}
        status = self.path.stat()
        if (stamp := (status.st_ino, status.st_mtime_ns)) != self._loaded[0]:
            try:
                found = {
                    name: index_series(name.removesuffix(_WEEKLY), start, np.array(row, float), name)
                    for name, (start, row) in json.loads(self.path.read_bytes()).items()
                }
            except (ValueError, TypeError, AttributeError, InputError):
                logger.warning("%s", Message("saved_indices.damaged"))
                found = dict(self._loaded[1])
            joined: dict[str, Series] = {}
            for _, index in sorted(found.items()):
                name = index.variable
                joined[name] = carried_on(joined[name], index) if name in joined else index
                read_only(joined[name].values)
            self._loaded = stamp, found, {name: joined[name] for name in INDICES if name in joined}
        return self._loaded[1:]

    def update(self, mirror: str | None = None) -> dict[str, Message]:
        """Downloads every file. One that fails leaves its last good copy in place; the reasons are returned."""
        from http.client import HTTPException

        failures = {}
        for name, url in _URLS.items():
            saved = self._load()[0]
            try:
                index = _download(name, f"{mirror.rstrip('/')}/{url.rpartition('/')[2]}" if mirror else url)
                self._save({**saved, name: _over(saved.get(name), index)})
            except DasarianError as error:
                failures[name] = error.message
            except (OSError, ValueError, HTTPException) as error:
                if not (mirror and _is_absent(error) and name not in (*_ESSENTIAL, *saved)):
                    failures[name] = verbatim(str(error))
        return failures

    def _save(self, indices: Indices) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        staging = self.path.with_name(f".indices-{uuid.uuid4().hex}.part")
        write_durably(staging, to_json({name: (index.start, index.values) for name, index in indices.items()}))
        staging.replace(self.path)


def _download(name: str, url: str) -> Series:
    from urllib.request import urlopen

    with urlopen(url, timeout=30) as reply:
        data = reply.read(MAX_FILE_BYTES + 1)
        if getattr(reply, "length", None):  # bytes that were promised and have not come
            raise InputError("saved_indices.cut_short", "source")
    index = parse_indices(data, url).get(name.removesuffix(_WEEKLY))
    if index is None or not len(index.values):
        raise InputError("saved_indices.less", "source", name=name)
    return index


def _is_absent(error: Exception) -> bool:
    """From a mirror on the web, or in a folder."""
    return getattr(error, "code", None) == 404 or isinstance(getattr(error, "reason", None), FileNotFoundError)


def _over(saved: Series | None, fetched: Series) -> Series:
    """No saved month is ever lost. A download that ends sooner, or has lost a year or more, is not trusted at all."""
    if saved is None:
        return fetched
    lost = np.count_nonzero(np.isnan(fetched.between(saved.start, saved.end)) & ~np.isnan(saved.values))
    if fetched.end < saved.end or lost >= 12:
        raise InputError("saved_indices.shorter", "source", count=lost)
    return saved.updated(fetched)
