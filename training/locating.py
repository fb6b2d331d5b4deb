"""Gives a model's sites the coordinates that a training run is asked for, in place of a table of sites."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from dasarian.core.errors import InputError
from dasarian.core.series import Site
from dasarian.jobs.train import TrainRequest
from dasarian.quality.observations import UNNAMED_SITE, Observations

if TYPE_CHECKING:
    from dasarian.reading import Reading


def place_of(request: TrainRequest) -> Site | None:
    given = (request.latitude, request.longitude, request.elevation)
    return None if given == (None, None, None) else Site(UNNAMED_SITE, *given)


def located_sites(sites: Mapping[str, Site], place: Site) -> dict[str, Site]:
    """A model keeps them, and gauges on one spot would pass for neighbours and mislead every map."""
    if place.longitude is not None and len(sites) > 1:
        raise InputError("training.one_spot", "longitude", count=len(sites))
    return {name: site.updated(replace(place, name=name)) for name, site in sites.items()}


def located_reading(data: "Reading", place: Site) -> "Reading":
    """It goes through the gate again, since a latitude tells more of what a reading can be."""
    sites = located_sites(data.sites, place)
    gate = Observations(data.step, sites=sites)
    tracks = gate.rechecked(data.tracks, data.files)
    report = replace(data.report, notes=list(dict.fromkeys([*data.report.notes, *gate.notes])))
    return replace(data, sites=sites, tracks=tracks, own_series=[track.series() for track in tracks], report=report)
