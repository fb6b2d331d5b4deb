"""From a command's paths and options to the library's inputs."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from dasarian import periods
from dasarian.cli.files import FileReader
from dasarian.errors import InputError
from dasarian.history import History
from dasarian.indices import SavedIndices, merged, read_indices
from dasarian.observations import Observations
from dasarian.series import Panel
from dasarian.steps import Step
from dasarian.store.catalog import Catalog
from dasarian.store.model import Model, open_model


def stored_model(artifacts: Path, name: str, version: int | None) -> Model:
    return open_model(Catalog(artifacts).version(name, version))


def _default_step(own: Step) -> Step:
    return Step.MONTH if own is Step.MONTH else Step.DASARIAN


def panel_from(
    paths: Sequence[Path], files: FileReader, *, step: Step | None, artifacts: Path, indices: Sequence[Path] | None
) -> Panel:
    """The files as a panel to train on, with the saved ocean indices under any that are given."""
    reading = files.read(paths)
    known = merged(SavedIndices(artifacts).current(), reading.indices, read_indices(indices or ()))
    return Panel.of(reading.series(step or _default_step(reading.step)), reading.sites.values(), known)


def history_from(
    paths: Sequence[Path] | None,
    files: FileReader,
    *,
    artifacts: Path,
    model: str | None,
    version: int | None,
    step: Step | None,
    start: str | None,
    only: Sequence[str] | None,
    indices: Sequence[Path] | None,
    from_today: bool,
) -> History:
    """A model, files, or both. With `from_today` and no `start`, data that are behind start at today's period."""
    if model is None and (not paths or version):
        raise InputError("There is nothing to work on.", cure="Give station files, --model NAME, or both.")
    stored = stored_model(artifacts, model, version) if model else None
    reading = files.read(paths) if paths else None
    if reading and reading.tracks and not stored:
        step = step or _default_step(reading.step)
    observations = Observations.at(step, stored)
    if reading:
        observations.add_read(reading.series(observations.step), reading.sites.values())
    observations.indices = merged(reading.indices if reading else {}, read_indices(indices or ()))
    published = SavedIndices(artifacts).current()
    history = History(observations, start=start, only=only or (), published=published)
    if from_today and start is None and (today := current_period(history)) > history.start:
        return History(observations, start=periods.label(history.step, today), only=only or (), published=published)
    return history


def current_period(history: History) -> int:
    """At the first site, or by this machine's clock if that site has no `utc_offset`."""
    offset = history.observations.site(next(iter(history.selected))).utc_offset
    now = datetime.now() if offset is None else datetime.now(UTC).replace(tzinfo=None) + timedelta(hours=offset)
    return periods.period_of(history.step, now)
