"""Batches and kept observations for the terminal."""

from collections.abc import Sequence

import numpy as np

from dasarian.cli.printing import print_table, say
from dasarian.cli.speech import wording
from dasarian.core import periods
from dasarian.core.messages import Message
from dasarian.jobs.add.result import AddResult, Batches, KeptRecord

MOST_LINES = 40


def print_added(result: AddResult) -> None:
    counts = Message(
        "add.counts", **{name: vars(result)[name] for name in ("added", "changed", "unchanged", "refused")}
    )
    say("add.kept" if result.batch else "add.nothing_new", batch=result.batch, model=result.model, counts=counts)
    for rows in result.guidance[:MOST_LINES]:
        say("guidance.added", **vars(rows))
    _more(result.guidance)
    for correction in result.corrections[:MOST_LINES]:
        say("add.corrected", **vars(correction))
    _more(result.corrections)
    for each in result.refusals[:MOST_LINES]:
        what = [each.row, each.site, each.variable, each.date, each.count > 1 and f"{each.count} ×"]
        say("add.refused", what=list(filter(None, what)), reason=each.reason)
    _more(result.refusals)


def _more(lines: Sequence[object]) -> None:
    if len(lines) > MOST_LINES:
        say("add.more", count=len(lines) - MOST_LINES)


def headings(*names: str) -> list[str]:
    return [wording().name("column", name) for name in names]


def print_batches(result: Batches) -> None:
    if not result.batches:
        say("batches.none", model=result.model)
        return
    names = ("number", "time", "source", "first", "last", "undone", "added", "changed", "refused")
    rows = (["-" if (cell := getattr(batch, name)) is None else cell for name in names] for batch in result.batches)
    print_table(headings(*names), rows, text_columns=6)


def print_record(result: KeptRecord) -> None:
    """A line a series. The values themselves are for a file."""
    rows = []
    for each in result.series:
        last = periods.label(each.step, periods.parse_period(each.step, each.start) + len(each.values) - 1)
        rows.append((each.site, each.variable, each.step, each.start, last, np.count_nonzero(~np.isnan(each.values))))
    print_table(headings("site", "variable", "step", "first", "last", "values"), rows, text_columns=5)
