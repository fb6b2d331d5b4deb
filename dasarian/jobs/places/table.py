"""The table with a row for each site, which every job gives."""

from collections.abc import Iterator

from dasarian.core.messages import verbatim
from dasarian.jobs.history import History
from dasarian.jobs.table import SITE, Column, Row, Table

# With more sites than this, the command line prints the table in place of each site's details.
FEW_SITES = 6
WHERE = (Column("latitude", "degrees"), Column("longitude", "degrees"), Column("elevation"))
_BEHIND = (Column("nearest_gauge", "text"), Column("nearest_km"))
_MOST_COLUMNS = 50


def sites_table(history: History, figures: Table, taken: set[str]) -> Table:
    """`figures`, which begin with the site, after its coordinates and its own columns.

    An own column is renamed if it has the name of another, or one in `taken`.
    """
    own, behind = history.own_columns[:_MOST_COLUMNS], _BEHIND if history.places else ()
    taken = taken | {column.name for column in (*WHERE, *behind, *figures.columns)}
    named = [Column(f"site_{name}" if name in taken else name, "text", verbatim(name)) for name in own]

    def rows() -> Iterator[Row]:
        for name, *cells in figures.rows:
            site, place = history.observations.site(name), history.place(name)
            nearest = (place.nearest.site, place.nearest.distance_km) if place else ()
            yield (
                name,
                site.latitude,
                site.longitude,
                site.elevation,
                *map((site.columns or {}).get, own),
                *nearest,
                *cells,
            )

    return Table([SITE, *WHERE, *named, *behind, *figures.columns[1:]], rows(), ["site"])
