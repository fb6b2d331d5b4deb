"""Many sites as one table for people, in place of each one's details."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, zip_longest
from textwrap import wrap
from typing import Any

from dasarian.cli.forecast_table import print_heading
from dasarian.cli.printing import chance, figure, line, print_table, print_warnings, say
from dasarian.cli.speech import wording
from dasarian.core.language import Language
from dasarian.jobs.places.table import FEW_SITES
from dasarian.jobs.result import About
from dasarian.jobs.table import Column

_MOST_OWN = 2
_TITLE_WIDTH = 14


def print_parts(parts: Iterator[Any], in_detail: Callable[[Any], None]) -> None:
    """A job that marks no column as `brief` prints many sites in its own way."""
    first = next(parts)
    if (
        isinstance(first, About)
        and len(first.origin.history.selected) > FEW_SITES
        and any(column.brief for column in first.site_figures().columns)
    ):
        print_sites(chain([first], parts))
        return
    results = [first, *parts]
    print_warnings(getattr(results[-1], "warnings", ()))
    for result in results:
        in_detail(result)
    if isinstance(first, About):
        for place in first.places if len(first.places) <= FEW_SITES else ():
            say("places.sources", name=place.name, sources=place.sources_in_words)


def print_sites(parts: Iterable[About]) -> None:
    rows = []
    for result in parts:
        table, own = result.table("sites"), result.origin.history.own_columns[:_MOST_OWN]
        wanted = {"site", "latitude", "longitude", "nearest_km", *own}
        shown = {at: each for at, each in enumerate(table.columns) if each.brief or each.name in wanted}
        rows += [[_cell(column, row[at]) for at, column in shown.items()] for row in table.rows]
    print_warnings(result.warnings)
    if result.family:
        print_heading(result)
    titles = (wrap(_title(column), _TITLE_WIDTH, break_long_words=False) for column in shown.values())
    header, *rest = zip_longest(*titles, fillvalue="")
    print_table(header, [*rest, *rows])
    say("places.one_row_each", count=len(rows))


def _title(column: Column) -> str:
    """In English it is the column's name in a file."""
    t = wording()
    return column.name if t.language is Language.ENGLISH else t.say(column.title or t.name("column", column.name))


def _cell(column: Column, value: Any) -> object:
    t, kind = wording(), column.kind
    if value is None:
        return "-"
    if column.names and t.language is not Language.ENGLISH:
        return t.name(column.names, value)
    if kind == "flag":
        return line("yes" if value else "no")
    if kind in ("number", "degrees", "score"):
        return figure(value, 1 if kind == "number" else 3)
    return chance(value) if kind == "share" else value
