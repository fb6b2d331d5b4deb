"""What is asked of a model's kept observations."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from dasarian.jobs.flags import Flag
from dasarian.jobs.request import MAX_SERIES, Name, ObservationsIn, Request, VersionNumber

LONGEST_SOURCE = 500

OwnModel = Annotated[Name, Flag(metavar="NAME"), Field(description="A trained model.")]


def source_named(paths: Iterable[object]) -> str:
    """A file's name may hold bytes that are no text."""
    return ", ".join(map(str, paths)).encode(errors="replace").decode()[:LONGEST_SOURCE]


class BatchIn(ObservationsIn):
    """Observations to keep, in any of the three schemas."""

    source: Annotated[str, Field(max_length=LONGEST_SOURCE)] | None = Field(
        None, description="Where the batch came from, for the record. Default: the files' names."
    )
    new_sites: Annotated[list[Name] | None, Flag("--new-site", "NAME")] = Field(
        None, max_length=MAX_SERIES, description="Gauges that are new, though they could be taken for a known one."
    )


class AddRequest(BatchIn):
    model: OwnModel


class BatchesRequest(Request):
    model: OwnModel
    undo: VersionNumber | None = Field(None, description="First undo the batch with this number.")


class RecordRequest(Request):
    model: OwnModel
    only: Annotated[list[Name] | None, Flag(metavar="SITE")] = Field(
        None, max_length=MAX_SERIES, description="These sites alone."
    )
    added: bool = Field(False, description="Only what has been added, without the record that was trained on.")
    batch: VersionNumber | None = Field(None, description="Only what this batch added or changed, even if undone.")
