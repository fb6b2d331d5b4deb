"""Posted rows as each site's records, with the columns in the order of the first row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dasarian.core.series import Records, Site
from dasarian.quality.observations import UNNAMED_SITE
from dasarian.quality.rows import records_of


def stations_of(rows: Sequence[Mapping[str, Any]], sites: Iterable[Site], warnings: list[str]) -> list[Records]:
    """Rows that name no site belong to the one site in `sites`. A later mention of a site adds to an earlier one."""
    known: dict[str, Site] = {}
    for site in sites:
        known[site.name] = known.get(site.name, site).updated(site)
    default = None if len(known) > 1 else next(iter(known), UNNAMED_SITE)
    found = records_of(rows, lambda name: known.get(name) or Site(name), default, warnings)
    # The order decides which column of the orthogonal array each parameter gets.
    return [
        replace(each, columns={name: each.columns[name] for name in rows[0] if name in each.columns} | {**each.columns})
        for each, _ in found
    ]
