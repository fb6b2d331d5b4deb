"""For cron: add a folder's new files, issue a forecast, and write the bulletins and the tables."""

import sys
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from dasarian.cli import options as shared
from dasarian.cli.add_table import print_added
from dasarian.cli.fields import options_for, typed
from dasarian.cli.files import FileReader
from dasarian.cli.groups import called, flattened, taking
from dasarian.cli.issue_table import receipt
from dasarian.cli.printing import line, print_warnings, say
from dasarian.cli.speech import wording
from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.jobs.add.folder import Unread, add_folder
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.context import Context, Workspace
from dasarian.jobs.faults import checked
from dasarian.jobs.history import History
from dasarian.jobs.issue.job import IssueRequest, run_issue
from dasarian.reading import Reading, read
from dasarian.report.round import write_round
from dasarian.store.database.errors import DatabaseError


class Status(IntEnum):
    """As for every command, 1 is a failure and 2 a wrong option."""

    DONE = 0
    CHECK_THE_FILES = 3
    NO_NEW_READINGS = 4
    TRY_AGAIN = 75  # EX_TEMPFAIL


_START_HELP = "A period's first day. Default: today's period."
_FIELDS = {"model": IssueRequest.model_fields["model"]} | {
    name: field for name, field in BulletinRequest.model_fields.items() if name not in ("model", "of", "start", "step")
}


def _own_options(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where the new files arrive.")],
    output: Annotated[Path, Option(metavar="DIR", help="Gets a folder for each start.")],
    files: FileReader,
    start: Annotated[str | None, Option(metavar="DATE", help=_START_HELP)] = None,
    artifacts: shared.Artifacts = shared.DEFAULT_STORE,
) -> None: ...


def _routine(folder: Path, output: Path, artifacts: Path, start: str | None, **values: Any) -> None:
    asked = typed(_FIELDS, values) | {"start": start}
    request, workspace = checked(BulletinRequest, asked), Workspace(artifacts)
    issue = checked(IssueRequest, {name: each for name, each in asked.items() if name in IssueRequest.model_fields})
    if output.resolve().is_relative_to(folder.resolve()):
        raise InputError("routine.output_inside", "output")
    try:
        Context(workspace).model(issue.model, issue.version)
        output.mkdir(parents=True, exist_ok=True)
        doubts = _add(folder, issue.model, workspace, called(FileReader, values))
        status = _issue_and_write(issue, request, Context(workspace, from_today=True), output)
    except DatabaseError as error:
        if error.code not in ("database.busy", "database.failed"):
            raise
        print(line("error", text=error), file=sys.stderr)
        raise Exit(Status.TRY_AGAIN) from None
    raise Exit(Status.CHECK_THE_FILES if doubts else status)


def _add(folder: Path, model: str, workspace: Workspace, files: FileReader) -> bool:
    """Whether somebody should look at the files."""

    def reading(paths: Sequence[Path]) -> Reading:
        return read(paths, options, sites=files.sites, corrections=files.corrections or ())

    options, doubts = files.options, []
    for outcome in add_folder(folder, model, workspace, reading):
        if isinstance(outcome, Unread):
            print_warnings([wording()("routine.unread", path=outcome.path, reason=wording().say(outcome.error))])
        else:
            print_warnings(outcome.warnings)
            print_added(outcome)
        doubts.append(isinstance(outcome, Unread) or bool(outcome.refused or outcome.new_sites))
    if not doubts:
        say("routine.no_files", path=folder)
    return any(doubts)


def _issue_and_write(issue: IssueRequest, request: BulletinRequest, context: Context, output: Path) -> Status:
    history = History.of(request, context)
    issued = run_issue(issue.model_copy(update={"start": periods.label(history.step, history.start)}), context)
    print_warnings(issued.warnings)
    print(receipt(issued))
    say("routine.written", path=write_round(issued, request, history, output, wording().language))
    if issued.last_observation and issued.last_observation >= periods.label(history.step, history.start - 1):
        return Status.DONE
    print_warnings([wording()("routine.behind", start=issued.start)])
    return Status.NO_NEW_READINGS


routine = taking([*flattened(_own_options), *options_for(_FIELDS)], _routine)
