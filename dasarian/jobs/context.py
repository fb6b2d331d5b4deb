"""What a job works with beside its request: the store, and data that were read from files or a data frame."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dasarian.core.errors import InputError
from dasarian.core.series import Indices
from dasarian.store.catalog import Catalog
from dasarian.store.database.handle import Database
from dasarian.store.indices import SavedIndices
from dasarian.store.model import Model, open_model
from dasarian.store.versions import Version

if TYPE_CHECKING:
    from dasarian.reading import Reading


class Workspace:
    """A store, with what has been opened from it. Safe to share between threads."""

    def __init__(self, root: Path, database_url: str | None = None) -> None:
        self.root, self.catalog, self.indices = root, Catalog(root), SavedIndices(root)
        self.database = Database(root, database_url or os.environ.get("DASARIAN_DATABASE_URL"))

    @staticmethod
    def at(root: Path | str | None = None) -> "Workspace":
        """Shared among a program's calls, so that a model is opened once. The default is the command line's."""
        folder = Path(root or os.environ.get("DASARIAN_ARTIFACTS") or "artifacts").absolute()
        return _shared(folder, os.environ.get("DASARIAN_DATABASE_URL"))


_shared = lru_cache(maxsize=8)(Workspace)


@dataclass
class Context:
    """One run's. `indices` are from files of their own.

    With `from_today` and no `start`, data that are behind are forecast from today's period, as a reader expects.
    """

    workspace: Workspace
    data: "Reading | None" = None
    indices: Indices = field(default_factory=dict)
    # Paths, data frames and xarray objects, which are read once the sites are known.
    guidance: Sequence[object] = field(default=(), kw_only=True)
    from_today: bool = False
    # For a job that is run in parts: the most numbers that the file being written may hold.
    most_numbers: int | None = None
    # `add` and `issue` show it their result first. If it raises, nothing is kept.
    before_keeping: Callable[[Any], object] = field(default=lambda result: None, kw_only=True)
    _versions: dict[tuple[str, int | None], Version] = field(default_factory=dict, init=False)
    _models: dict[tuple[str, int | None], Model] = field(default_factory=dict, init=False)

    def version(self, name: str | None, number: int | None) -> Version | None:
        """The stored version that a request names. It stays the same for the whole run."""
        if name is None:
            if number is not None:
                raise InputError("history.version_alone", "version")
            return None
        if not self.open_version(name, number):
            self._versions[name, number] = self.workspace.catalog.version(name, number)
        return self._versions[name, number]

    def model(self, name: str, number: int | None = None) -> Model:
        """That version, with the observations that have been added to the model. It too stays the same."""
        if (name, number) not in self._models:
            self.version(name, number)
            self._models[name, number] = self.workspace.database.updated(open_model(self._versions[name, number]))
        return self._models[name, number]

    def open_model(self, name: str, number: int | None) -> Model | None:
        """That model, if finding it takes no reading from disk or from a database."""
        version = self.open_version(name, number)
        if version and (ready := self.workspace.database.ready(open_model(version))):
            return self._models.setdefault((name, number), ready)
        return None

    def open_version(self, name: str, number: int | None) -> Version | None:
        """That version, if finding it takes no reading from disk."""
        if (name, number) not in self._versions and (ready := self.workspace.catalog.ready(name, number)):
            self._versions[name, number] = ready
        return self._versions.get((name, number))
