"""Takes in the observations that a request brings, whether posted or read, at the job's step."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from dasarian.core.indices import merged
from dasarian.core.series import Site
from dasarian.core.steps import Step, default_step
from dasarian.jobs.context import Context
from dasarian.jobs.notes import notes_of, posted_notes
from dasarian.jobs.request import ObservationsIn, SiteIn
from dasarian.quality.ledger import Ledger
from dasarian.quality.observations import UNNAMED_SITE, Observations
from dasarian.quality.plausibility import without
from dasarian.store.model import Model

if TYPE_CHECKING:
    from dasarian.reading import Reading


def observations_of(
    given: ObservationsIn, context: Context, model: Model | None, ledger: Ledger | None = None
) -> Observations:
    data, units, network = context.data, given.units or {}, given.network
    steps = [each.step for each in [*(given.series or ()), network] if each]
    # Series that state no step are in the default one, and so settle it.
    is_open = not (given.step or model) and all(steps)
    own = [*filter(None, steps), *([data.step] if data and data.tracks else [])]
    observations = Observations.at(
        default_step(own) if is_open else given.step,
        model,
        keep_implausible=given.keep_implausible or bool(data and data.options.keep_implausible),
        ledger=ledger,
        allow_future=given.allow_future or bool(data and data.options.allow_future),
    )
    _add_sites(given, data, observations)
    if data:
        _add_read(given, data, observations)
    for position, series in enumerate(given.series or ()):
        fields: dict[str, Any] = vars(series) | {"unit": series.unit or units.get(series.variable)}
        if fields.pop("unit_assumed"):
            fields["unit"] = units.get(series.variable)
        observations.add_values(**fields, field=f"series[{position}]")
    if network:
        names = [each if isinstance(each, str) else each.name for each in network.sites]
        unit = network.unit or units.get("rain")
        observations.add_network(network.start, names, network.values, step=network.step, unit=unit)
    if given.records and Step.MONTH in observations.add_records(given.records, units) and is_open:
        observations.step = default_step([Step.MONTH])
    for position, index in enumerate(given.indices or ()):
        observations.add_index(**vars(index), field=f"indices[{position}]")
    if data or context.indices:
        observations.indices = merged(data.indices if data else {}, context.indices, observations.indices)
    if data or steps or given.records:
        observations.notes += posted_notes(given.report)
        observations.admit()
    return observations


def _add_sites(given: ObservationsIn, data: "Reading | None", observations: Observations) -> None:
    for site in data.sites.values() if data else ():
        observations.add_site(replace(site, name=observations.own_name(site.name)), "site")
    for position, listed in enumerate(given.sites or ()):
        observations.add_site(listed.site(), f"sites[{position}].name")
    for described in given.network.sites if given.network else ():
        if isinstance(described, SiteIn):
            observations.add_site(described.site(), "network.sites")
    place = [getattr(given, name, None) for name in ("latitude", "longitude", "elevation")]
    if place != [None] * 3:
        observations.everywhere = Site(UNNAMED_SITE, *place)


def _add_read(given: ObservationsIn, data: "Reading", observations: Observations) -> None:
    names = {name: observations.own_name(name) for name in data.sites}
    series = [replace(one, site=names[one.site]) for one in data.own_series]
    if observations.model or given.sites or observations.everywhere:
        tracks = observations.rechecked((replace(one, site=names[one.site]) for one in data.tracks), data.files)
        series = [track.series() for track in tracks]
    left_out = {} if observations.keep_implausible else data.left_out
    observations.add_read(
        (without(one, left_out.get(read.key, ())) for one, read in zip(series, data.own_series, strict=True)),
        (replace(note, site=names.get(note.site or "", note.site)) for note in notes_of(data.report)),
    )
