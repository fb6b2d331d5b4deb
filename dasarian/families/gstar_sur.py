"""Each site's next value as a linear function of its own lags and its neighbours', estimated by SUR."""

from dataclasses import dataclass

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.families.family import Fitted
from dasarian.families.gstar import estimation, space
from dasarian.families.gstar.sur import sur
from dasarian.families.options import option
from dasarian.families.point.method import Method
from dasarian.families.point.rehearsal import point_family


@dataclass(frozen=True)
class GstarSurOptions(estimation.GstarOptions):
    significant_only: bool = option(False, Message("method.significant_only"))


def learn(unit: Panel, options: GstarSurOptions) -> Fitted:
    found = estimation.estimate(unit, options)
    final = sur(found.design, found.targets, found.estimate.significant) if options.significant_only else found.estimate
    if (root := space.largest_root(found.space, final.coefficients)) >= 1:
        raise CannotFitError("family.unstable", "options", root=root)
    findings = {"summary": estimation.described(found), **found.findings, "largest_root": root}
    findings["residual_covariance"] = final.covariance.tolist()
    findings["coefficients"] = estimation.coefficient_rows(found, final)
    return found.space | {"coefficients": final.coefficients, "findings": findings}


def project(model: Fitted, lags: Floats, origins: Ints, horizon: int) -> Floats:
    return space.project(model, lambda terms: np.vecdot(terms, model["coefficients"]), lags, horizon)


METHOD = Method(learn=learn, project=project, refit_every=2, unusable=estimation.unusable)
FAMILY = point_family(
    METHOD,
    name="gstar-sur",
    summary=Message("method.gstar_sur"),
    steps=(Step.DASARIAN, Step.MONTH),
    unit="network",
    options=GstarSurOptions,
)
