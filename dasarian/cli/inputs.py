"""From a command's paths and options to the library's inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dasarian.cli import options as shared
from dasarian.cli.files import FileReader
from dasarian.errors import InputError
from dasarian.families import DEFAULT_FAMILY
from dasarian.steps import Step

if TYPE_CHECKING:
    from dasarian.history import History
    from dasarian.series import Panel
    from dasarian.store.model import Model


@dataclass(frozen=True, kw_only=True)
class HistoryOptions:
    """A model, files, or both."""

    paths: shared.Paths = None
    model: shared.ModelName = None
    version: shared.VersionNumber = None
    artifacts: shared.Artifacts = shared.DEFAULT_STORE
    family: shared.FamilyName = DEFAULT_FAMILY
    step: shared.ModelStep = None
    start: shared.Start = None
    only: shared.Only = None
    indices: shared.IndexFiles = None
    files: FileReader

    def paths_read(self) -> list[Path]:
        given = [*(self.paths or ()), *(self.indices or ()), self.files.sites, self.files.read_options, self.artifacts]
        return list(filter(None, given))

    def history(self, *, from_today: bool) -> "History":
        """With `from_today` and no `start`, data that are behind start at today's period."""
        from dasarian import present
        from dasarian.history import History
        from dasarian.indices import SavedIndices, merged, read_indices
        from dasarian.observations import Observations

        if self.model is None and (not self.paths or self.version):
            raise InputError("There is nothing to work on.", cure="Give station files, --model NAME, or both.")
        stored = stored_model(self.artifacts, self.model, self.version) if self.model else None
        reading = self.files.read(self.paths) if self.paths else None
        own_step = _default_step(reading.step) if reading and reading.tracks and not stored else None
        observations = Observations.at(self.step or own_step, stored)
        if reading:
            observations.add_read(reading.plausible_series, reading.sites.values())
        observations.indices = merged(reading.indices if reading else {}, read_indices(self.indices or ()))
        published = SavedIndices(self.artifacts).current()
        history = History(observations, start=self.start, only=self.only or (), published=published)
        return present.from_today(history, published) if from_today and self.start is None else history


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    """How to fit and backtest."""

    families: shared.FamilyNames = None
    assignments: shared.Assignments = None
    options_file: shared.OptionsFile = None
    step: shared.ModelStep = None
    indices: shared.IndexFiles = None
    jobs: shared.Jobs = None

    def settings(self) -> dict[str, Any]:
        """What `training.run` takes beside the panel."""
        from dasarian.cli.printing import progress_bar
        from dasarian.families.settings import read_options

        options = read_options(self.assignments or (), self.options_file)
        return {"families": self.families or (), "options": options, "jobs": self.jobs or -1, "progress": progress_bar}

    def panel(self, paths: Sequence[Path], files: FileReader, artifacts: Path) -> "Panel":
        """With the saved ocean indices under any that are given."""
        from dasarian.indices import SavedIndices, merged, read_indices
        from dasarian.series import Panel

        reading = files.read(paths)
        known = merged(SavedIndices(artifacts).current(), reading.indices, read_indices(self.indices or ()))
        return Panel.of(reading.series(self.step or _default_step(reading.step)), reading.sites.values(), known)


def stored_model(artifacts: Path, name: str, version: int | None) -> "Model":
    from dasarian.store.catalog import Catalog
    from dasarian.store.model import open_model

    return open_model(Catalog(artifacts).version(name, version))


def _default_step(own: Step) -> Step:
    return Step.MONTH if own is Step.MONTH else Step.DASARIAN
