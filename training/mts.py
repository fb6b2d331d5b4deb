"""Analyses a station once and stores the result."""

from collections.abc import Mapping, Sequence

from dasarian.core.errors import CannotFitError
from dasarian.core.series import Records, Site
from dasarian.jobs.significance.stored import StoredAnalysis, publish
from dasarian.mts import Design, analyse
from dasarian.store.versions import Store, check_name


def train_mts(
    stations: Records | Sequence[Records],
    store: Store,
    name: str,
    design: Design | None = None,
    *,
    main_site: str | None = None,
    sites: Mapping[str, Site] | None = None,
    synthetic: bool = False,
) -> StoredAnalysis:
    """Publishes the analysis of `main_site`, by default the first, as the next version of `name`."""
    check_name(name)
    analysis = analyse(stations, design, main_site=main_site)
    site, pooled = analysis.summary.site, analysis.summary.pooled
    if not (pooled.testable or analysis.spaces):
        raise CannotFitError("mts.nothing_to_store", site=site, reason=pooled.reason)
    return publish(store, name, analysis, (sites or {}).get(site) or Site(site), synthetic=synthetic)
