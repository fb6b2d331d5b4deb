"""Walks a forecast's sites for a job that sets them against their smoothed normals."""

from collections.abc import Collection, Iterator
from itertools import islice

from dasarian.classes import gaps
from dasarian.classes.normals import Normal, YearSpan
from dasarian.classes.smoothed import fit_together
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES
from dasarian.families import BASELINE_FAMILY
from dasarian.jobs.forecaster import Ensemble, Forecaster

SITES_IN_BLOCK = 16


def with_normals(
    forecaster: Forecaster, variables: Collection[str] = VARIABLES, span: YearSpan | None = None
) -> Iterator[tuple[Site, dict[str, Ensemble]]]:
    """`forecaster.sites()`, with the normals of these variables fitted a block of sites ahead."""
    sites = forecaster.sites()
    is_fitted = forecaster.family.name != BASELINE_FAMILY and forecaster.history.step is not Step.HOUR
    while block := list(islice(sites, SITES_IN_BLOCK)):
        records = [each.history for _, found in block for name, each in found.items() if name in variables]
        if is_fitted and len(block) > 1:
            fit_together(Normal.of(gaps.mended(each), span).settled.used for each in records)
        while block:  # A site's paths are let go as soon as it is done.
            yield block.pop(0)
