"""A store's database, which is opened only when there is one, and what this process has loaded from it."""

import threading
from collections import defaultdict
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from dasarian.store.database.added import Added
from dasarian.store.database.updated import UpdatedModel
from dasarian.store.disk import ABSENT, change_stamp
from dasarian.store.model import Model

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

# No model's name begins with an underscore.
FILE_NAME = "_database.sqlite"


@dataclass(frozen=True)
class _Loaded:
    stamp: tuple[int, ...] | None
    added: Added | None


class Database:
    """SQLite in the store, or the PostgreSQL server at `url`. Safe to share between threads."""

    def __init__(self, store: Path, url: str | None = None) -> None:
        self.path, self._url = store / FILE_NAME, url
        self._file = str(self.path)
        self._loaded: dict[str, _Loaded] = {}
        self._loading: dict[str, threading.Lock] = defaultdict(threading.Lock)

    @cached_property
    def engine(self) -> "Engine":
        from dasarian.store.database.engine import file_engine, server_engine

        return server_engine(self._url) if self._url else file_engine(self.path)

    def reading(self) -> "AbstractContextManager[Connection | None]":
        """None while nothing has ever been written. Reading creates nothing."""
        if self._stamp() == ABSENT:
            return nullcontext()
        from dasarian.store.database.engine import reading

        return reading(self.engine)

    def writing(self, model: str) -> "AbstractContextManager[Connection]":
        from dasarian.store.database.engine import writing

        return writing(self.engine, model)

    def ready(self, model: Model) -> Model | None:
        """What `updated` gives, if that takes no query."""
        if (stamp := self._stamp()) == ABSENT:
            return model
        if stamp is None or (loaded := self._loaded.get(model.name)) is None or loaded.stamp != stamp:
            return None
        return UpdatedModel.of(model, loaded.added) if loaded.added else model

    def updated(self, model: Model, within: "Connection | None" = None) -> Model:
        """The model with all that any process has added to it. A writer passes its own connection."""
        if within:
            added = self._load(model.name, within, None)
        elif ready := self.ready(model):
            return ready
        else:
            stamp = self._stamp()  # before the query, so that a write during it is noticed next time
            with self._loading[model.name], self.reading() as connection:
                added = self._load(model.name, connection, stamp) if connection else None
        return UpdatedModel.of(model, added) if added else model

    def added(self, name: str) -> Added | None:
        """What has been added to a model of this name, whatever its versions."""
        with self.reading() as connection:
            return self._load(name, connection, None) if connection else None

    def _load(self, name: str, connection: "Connection", stamp: tuple[int, ...] | None) -> Added | None:
        from dasarian.store.database import batches

        added = self._loaded[name].added if name in self._loaded else None
        if (added and added.token) != batches.token_of(connection, name):
            added = batches.load(connection, name)
        self._loaded[name] = _Loaded(stamp, added)
        return added

    def _stamp(self) -> tuple[int, ...] | None:
        """What any write to the file changes. None where only the database itself can tell."""
        return None if self._url else change_stamp(self._file)
