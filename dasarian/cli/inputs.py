"""From a command's paths and options to the library's inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dasarian.cli import options as shared
from dasarian.cli.files import FileReader
from dasarian.core.steps import default_step

if TYPE_CHECKING:
    from dasarian.core.series import Panel
    from dasarian.store.model import Model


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
        from dasarian.core.indices import merged
        from dasarian.core.series import Panel
        from dasarian.reading.indices import read_indices
        from dasarian.store.indices import SavedIndices

        reading = files.read(paths)
        known = merged(SavedIndices(artifacts).current(), reading.indices, read_indices(self.indices or ()))
        return Panel.of(reading.series(self.step or default_step([reading.step])), reading.sites.values(), known)


def stored_model(artifacts: Path, name: str, version: int | None) -> "Model":
    from dasarian.store.catalog import Catalog
    from dasarian.store.model import open_model

    return open_model(Catalog(artifacts).version(name, version))
