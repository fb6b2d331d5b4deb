"""Takes in the observations that a request brings, whether posted or read, at the job's step."""

from collections.abc import Iterable
from typing import Any

from dasarian.core.indices import merged
from dasarian.core.steps import Step, default_step
from dasarian.jobs.context import Context
from dasarian.jobs.request import ObservationsIn, SiteIn
from dasarian.quality.ledger import Ledger
from dasarian.quality.observations import Observations
from dasarian.store.model import Model


def observations_of(
    given: ObservationsIn, context: Context, model: Model | None, ledger: Ledger | None = None
) -> Observations:
    data, units = context.data, given.units or {}
    observations = Observations.at(given.step or (None if model else default_step(_own_steps(given, context))), model)
    observations.ledger = ledger
    if data:
        observations.add_read(data.plausible_series, data.sites.values())
    for position, site in enumerate(given.sites or ()):
        observations.add_site(site.site(), f"sites[{position}].name")
    for position, series in enumerate(given.series or ()):
        fields: dict[str, Any] = vars(series) | {"unit": series.unit or units.get(series.variable)}
        observations.add_values(**fields, field=f"series[{position}]")
    if network := given.network:
        for described in network.sites:
            if isinstance(described, SiteIn):
                observations.add_site(described.site(), "network.sites")
        names = [each if isinstance(each, str) else each.name for each in network.sites]
        unit = network.unit or units.get("rain")
        observations.add_network(network.start, names, network.values, step=network.step, unit=unit)
    if given.records:
        observations.add_records(given.records, units)
    for position, index in enumerate(given.indices or ()):
        observations.add_index(**vars(index), field=f"indices[{position}]")
    if data or context.indices:
        observations.indices = merged(data.indices if data else {}, context.indices, observations.indices)
    return observations


def _own_steps(given: ObservationsIn, context: Context) -> Iterable[Step]:
    """The steps that the data say they have. Series that state none are in the default step, and so settle it."""
    stated = [each.step for each in [*(given.series or ()), given.network] if each]
    if not all(stated):
        return ()
    rows = given.records or ()
    if all(row["time"][8:] == "01" for row in rows) and len({row["time"] for row in rows}) > 1:
        stated.append(Step.MONTH)
    if context.data and context.data.tracks:
        stated.append(context.data.step)
    return filter(None, stated)
