"""Many sites as one table for people, in place of each one's details."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from dasarian.cli.forecast_table import print_heading
from dasarian.cli.printing import chance, figure, print_table, print_warnings, say
from dasarian.jobs.places.table import FEW_SITES
from dasarian.jobs.result import About

_MOST_OWN = 2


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
        rows += [[_cell(column.kind, row[at]) for at, column in shown.items()] for row in table.rows]
    print_warnings(result.warnings)
    if result.family:
        print_heading(result)
    print_table([column.name for column in shown.values()], rows)
    say("places.one_row_each", count=len(rows))


def _cell(kind: str, value: Any) -> object:
    if value is None:
        return "-"
    if kind in ("number", "degrees", "score"):
        return figure(value, 1 if kind == "number" else 3)
    return chance(value) if kind == "share" else value
