"""A centre's forecast of an ocean index, or a scenario, in place of the index's forecast from its own past."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.indices import INDICES
from dasarian.core.steps import Step
from dasarian.families.hindcasts import INDEX_DELAY
from dasarian.families.outlook.drivers import Basin, Drivers, drivers_from
from dasarian.guidance.hindcasts import index_forecast, span_forecast
from dasarian.guidance.hints import Hint, likeness_of, own_shares
from dasarian.guidance.weights import Learnt

# As shares of the error of the index's own forecast. Members agree more than they should, hence the floor.
NARROWEST, WIDEST, WITHOUT_MEMBERS = 0.5, 1.5, 0.8
_MOST_EXPLAINED = 0.85
_SLACK = 0.15  # how far a plume's month may be missed, to keep the months smooth
_OWN_WANDER, _RECOVERY_MONTHS = 0.15, 4


class Scenario(NamedTuple):
    name: str
    month: int
    value: float


class _Aim(NamedTuple):
    """For a span of months: the change of its mean in °C, and the share of its error that is left."""

    first: int
    stop: int
    shift: float
    narrowing: float


def steered_drivers(
    basins: Sequence[Basin | None], hints: Sequence[Hint], learnt: Learnt, scenarios: Sequence[Scenario]
) -> Drivers | None:
    return drivers_from(*(basin and _steered(basin, hints, learnt, scenarios) for basin in basins))


def _steered(basin: Basin, hints: Sequence[Hint], learnt: Learnt, scenarios: Sequence[Scenario]) -> Basin:
    """A scenario comes last, and so bends the plume through its value."""
    for name in basin.names:
        if own := [each for each in hints if each.stream.variable == name]:
            basin = _moved(basin, name, _aims(basin, name, own, learnt), _SLACK)
    for name in basin.names:
        if wanted := {each.month: each.value for each in scenarios if each.name == name}:
            expected = index_forecast(basin, name, np.array(list(wanted)))[0].tolist()
            aims = [_Aim(month, month + 1, wanted[month] - own, 0) for month, own in zip(wanted, expected, strict=True)]
            basin = _moved(basin, name, aims, 0.001)
    return basin


def _aims(basin: Basin, name: str, hints: Sequence[Hint], learnt: Learnt) -> list[_Aim]:
    """For each span, the issues of the latest month. Those with a learnt weight go before those taken at their word."""
    by_span, aims = defaultdict(list), []
    for hint in hints:
        by_span[hint.first, hint.stop].append(hint)
    for span, every in by_span.items():
        every = [each for each in every if each.weight] or every
        issued = max(_month(each.issued) for each in every)
        alike = [each for each in every if _month(each.issued) == issued]
        own, spread = span_forecast(basin, name, *span)
        if alike[0].weight:
            # The weights say what it adds to the index's own forecast as that stood on the day of the issue.
            then = basin.before(issued - INDEX_DELAY) or basin
            mean, width = _weighed(alike, learnt, *span_forecast(then, name, *span))
            narrowing = min(width / spread, 1)
        else:
            means, widths = np.array([(each.centre, each.spread) for each in alike]).T
            mean, width = float(means.mean()), float(np.sqrt(means.var() + np.mean(widths**2)))
            narrowing = min(max(width / spread, NARROWEST if widths.any() else WITHOUT_MEMBERS), WIDEST)
            width = narrowing * spread
        # Where the index has been observed since the issue, each knows what the other does not.
        is_behind = not index_forecast(basin, name, np.array([issued]))[1].any()
        aims.append(_Aim(*span, (mean - own) * (spread**2 / (spread**2 + width**2) if is_behind else 1), narrowing))
    return aims


def _month(day: int) -> int:
    return periods.containing(Step.DAY, day, Step.MONTH)


def _weighed(hints: Sequence[Hint], learnt: Learnt, own: float, spread: float) -> tuple[float, float]:
    """The mean and the standard deviation that the sources give together."""
    weights = np.array([each.weight.value for each in hints if each.weight])
    shares = own_shares(weights**2, likeness_of(hints, learnt) * np.ones((len(hints), len(hints))))
    shares /= max(shares @ weights**2 / _MOST_EXPLAINED, 1)
    news = np.array([each.news(own) for each in hints])
    return own + spread * float(shares * weights @ news), spread * float(np.sqrt(1 - shares @ weights**2))


def _moved(basin: Basin, name: str, aims: Sequence[_Aim], slack: float) -> Basin:
    """The months around an aim, and the basin's other index, move as their errors go together."""
    column, last = basin.names.index(name), basin.first_unknown + len(basin.errors) - 1
    # An index that stopped long ago is not forecast as far as the aims.
    months = np.arange(basin.first_unknown, max(last + 1, *(each.stop + _RECOVERY_MONTHS for each in aims)))
    values, errors = basin.at(np.arange(basin.start, months[-1] + 2)), basin.errors_at(months)
    spans = np.array([(each.first <= months) & (months < each.stop) for each in aims])
    means, persistence = spans / np.array([[each.stop - each.first] for each in aims]), INDICES[name].persistence
    beyond = (months - last).clip(0)
    together = np.einsum("mfi,nf->imn", errors, errors[..., column]) * persistence ** np.abs(beyond - beyond[:, None])
    # The index may also wander in ways that a short record has not shown.
    unknown = errors[..., column].any(axis=1) | ~errors[..., column].any()
    together[column] += _OWN_WANDER**2 * persistence ** np.abs(months - months[:, None]) * np.outer(unknown, unknown)
    among = means @ together[column] @ means.T
    wanted = np.array([each.shift for each in aims]) / INDICES[name].typical
    pulls = np.linalg.solve(among + np.diag(slack**2 * among.diagonal() + 1e-9), wanted)
    values[months - basin.start] += (together @ means.T @ pulls).T
    errors[..., column] *= _narrowing(months, spans, np.array([each.narrowing for each in aims]))[:, None]
    return replace(basin, values=values, errors=errors)


def _narrowing(months: Ints, spans: Flags, ratios: Floats) -> Floats:
    """By month. Away from the aims, the error grows back to its own size."""
    if not (covered := spans.any(axis=0)).any():
        return np.ones(len(months))
    at_aims = np.interp(months, months[covered], (ratios @ spans)[covered] / spans.sum(axis=0)[covered])
    apart = np.abs(months[:, None] - months[covered]).min(axis=1)
    return np.sqrt(1 - (1 - at_aims**2) * 0.5 ** (apart / _RECOVERY_MONTHS))
