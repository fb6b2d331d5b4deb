"""From a network's records to a GSTAR model's terms and their SUR estimate, with what was found on the way."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.series import Key, Panel
from dasarian.core.variables import VARIABLES
from dasarian.families.family import Fitted
from dasarian.families.gstar import identification, stationarity
from dasarian.families.gstar.space import terms, to_z, windows_before
from dasarian.families.gstar.sur import Estimate, sur
from dasarian.families.gstar.weights import distances, location_weights
from dasarian.families.options import Options, option
from dasarian.families.point.lags import filled, first_target, reach

MOST_SITES = 200
# Sites × the longest lag: the side of the companion matrix, whose eigenvalues take cubic time.
MOST_STATES = 2000
SAME_PLACE = 0.001  # km


@dataclass(frozen=True)
class GstarOptions(Options):
    weights: Literal["cross-covariance", "cross-correlation", "inverse-distance", "uniform"] = option(
        "cross-covariance", Message("method.weights")
    )
    lags: tuple[int, ...] = option((), Message("method.lags"), (1, 360))
    max_order: int = option(12, Message("method.max_order"), (1, 72))
    criterion: Literal["aic", "bic"] = option("aic", Message("method.criterion"))
    transform: Literal["auto", "none", "sqrt", "log"] = option("auto", Message("method.transform"))
    difference: Literal["auto", "yes", "no"] = option("auto", Message("method.difference"))


def unusable(unit: Panel, options: GstarOptions) -> dict[Key, Message]:
    """The sites that the network must go on without."""
    reasons = _misplaced(unit) if options.weights == "inverse-distance" else {}
    rest = [series for series in unit.series if series.key not in reasons]
    if len(rest) > 1:
        known = ~np.isnan(unit.with_series(rest).matrix())
        for series, shared in zip(rest, (known & (known.sum(axis=0) > 1)).sum(axis=1), strict=True):
            if shared < unit.step.cycle:
                reasons[series.key] = Message("family.no_overlap")
    if len(rest := [series for series in rest if series.key not in reasons]) == 1:
        reasons[rest[0].key] = Message("family.alone")
    return reasons


def _misplaced(unit: Panel) -> dict[Key, Message]:
    sites = {key: unit.sites[key.site] for key in unit.keys}
    placed = [key for key, site in sites.items() if None not in (site.latitude, site.longitude)]
    reasons = {key: Message("family.unplaced") for key in sites if key not in placed}
    if placed:
        for later, earlier in np.argwhere(np.tril(distances([sites[key] for key in placed]) < SAME_PLACE, -1)):
            reasons[placed[later]] = Message("family.same_place", site=placed[earlier].site)
    return reasons


class Estimated(NamedTuple):
    space: Fitted  # as the module `space` takes it, with "memory"
    design: Floats  # (period, site, term)
    targets: Floats  # (period, site), with NaN for a gap
    estimate: Estimate
    findings: dict[str, Any]


def estimate(unit: Panel, options: GstarOptions) -> Estimated:
    names = [series.site for series in unit.series]
    if len(names) > MOST_SITES or len(names) * max(options.lags, default=1) > MOST_STATES:
        raise CannotFitError("family.large_network", "series", sites=MOST_SITES, states=MOST_STATES)
    space, checks = _stationary_space(unit, options)
    z = to_z(space, unit.matrix())
    if (fewest := int(np.count_nonzero(~np.isnan(z), axis=1).min())) < unit.step.cycle:
        raise CannotFitError("family.cannot_difference", "series")
    space["weights"] = location_weights(options.weights, z, [unit.sites[name] for name in names])

    # A VAR needs several observations for each coefficient of an equation.
    orders = max(1, min(options.max_order, fewest // (4 * len(names)), MOST_STATES // len(names)))
    windows, targets = _sample(unit, space, orders)
    partial = identification.partial_autoregression(windows[..., ::-1].mT, targets)
    order = int(getattr(partial, options.criterion).argmin()) + 1
    space["lags"] = sorted(options.lags or range(1, order + 1))
    space["memory"] = space["lags"][-1] + space["differences"]

    windows, targets = _sample(unit, space, space["lags"][-1])
    design = terms(space, windows)
    if np.count_nonzero(~np.isnan(targets), axis=0).min() < design.shape[-1] + 2:
        raise CannotFitError("family.many_lags", "series", count=len(space["lags"]))
    findings = {"sites": names, **checks, **_correlations(z, names, partial), "order": order, "lags": space["lags"]}
    findings["weights"] = {"kind": options.weights, "matrix": space["weights"].tolist()}
    return Estimated(space, design, targets, sur(design, targets), findings)


def _stationary_space(unit: Panel, options: GstarOptions) -> tuple[Fitted, dict[str, Any]]:
    values, variable = unit.matrix(), VARIABLES[unit.series[0].variable]
    checks: dict[str, Any] = {"transform": "none" if options.transform == "auto" else options.transform}
    if variable.low >= 0:
        power, rejected = stationarity.box_cox(values)
        checks["box_cox"] = {"lambda": power, "stationary_in_variance": not rejected}
        if options.transform == "auto" and rejected:
            checks["transform"] = stationarity.nearest_transform(power)
    elif checks["transform"] != "none":
        raise CannotFitError("family.no_transform", "options", variable=variable.name)
    levels = stationarity.TRANSFORMS[checks["transform"]].forward(values)
    tests = [stationarity.dickey_fuller(row) for row in levels]
    checks["dickey_fuller"] = [{"site": key.site} | test._asdict() for key, test in zip(unit.keys, tests, strict=True)]
    wandering = 2 * sum(not test.stationary for test in tests) > len(tests)
    checks["differences"] = int(wandering if options.difference == "auto" else options.difference == "yes")
    changes = np.diff(levels, checks["differences"])
    means = np.nansum(changes, axis=1) / np.maximum(np.count_nonzero(~np.isnan(changes), axis=1), 1)
    space = {name: checks[name] for name in ("transform", "differences")}
    return space | {"means": means, "reach": np.array([reach(series) for series in unit.series])}, checks


def _sample(unit: Panel, space: Fitted, length: int) -> tuple[Floats, Floats]:
    """(period, site, lag) windows of z with their gaps filled, and the (period, site) z that follows them, unfilled."""
    memory = length + space["differences"]
    first = min(first_target(series, memory) for series in unit.series)
    lags = to_z(space, np.array([filled(series, first - memory, unit.end) for series in unit.series]))
    targets = to_z(space, np.array([series.between(first - space["differences"], unit.end) for series in unit.series]))
    rows = ~np.isnan(targets).all(axis=0)
    return windows_before(lags, length)[rows], targets.T[rows]


def _correlations(z: Floats, names: list[str], partial: identification.Partial) -> dict[str, Any]:
    macf = np.array([identification.cross_correlation(z, lag) for lag in range(len(partial.aic) + 1)])
    counts = np.count_nonzero(~np.isnan(z), axis=1)
    noise = np.outer(counts, counts) ** -0.25
    both_ways = np.concatenate([macf[:0:-1].mT, macf]).round(4)
    return {
        "macf": [
            {"lag": lag, "marks": identification.marks(matrix, noise), "matrix": matrix.round(4).tolist()}
            for lag, matrix in enumerate(macf)
        ],
        "ccf": [
            {"site": names[i], "other": names[j], "first_lag": 1 - len(macf), "values": both_ways[:, i, j].tolist()}
            for i, j in combinations(range(len(names)), 2)
        ],
        "mpacf": [
            {"lag": lag, "marks": identification.marks(matrix, errors), "aic": aic, "bic": bic}
            | {"matrix": matrix.round(4).tolist()}
            for lag, (matrix, errors, aic, bic) in enumerate(zip(*partial, strict=True), 1)
        ],
    }


def coefficient_rows(found: Estimated, estimate: Estimate) -> list[dict[str, Any]]:
    significant = estimate.significant
    return [
        {
            "site": found.findings["sites"][site],
            "lag": found.space["lags"][term // 2],
            "term": ("own", "neighbours")[term % 2],
            "ols": estimate.ols[site, term],
            "sur": estimate.coefficients[site, term],
            "standard_error": estimate.standard_errors[site, term],
            "significant": bool(significant[site, term]),
        }
        for site, term in np.ndindex(estimate.ols.shape)
    ]


def described(found: Estimated) -> Message:
    lags, significant = found.space["lags"], found.estimate.significant
    chosen = Message("fit.of_lags", lags=",".join(map(str, lags)))
    return Message(
        "fit.gstar",
        shown=Message("fit.of_order", order=lags[-1]) if len(lags) == lags[-1] else chosen,
        kind=found.findings["weights"]["kind"],
        transform=found.space["transform"],
        more=[Message("fit.differenced")] * found.space["differences"],
        count=significant.sum(),
        terms=significant.size,
    )
