"""The oceans' part: a forecast of the indices from their own past, and a site's seasonal response to them."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy.signal import lfilter

from dasarian.arrays import Floats, Ints, window
from dasarian.series import Indices

S = dict(
    trend=15.0,
    lag=3.0,
    ridge=5.0,
    nino=0.12,
    dmi=0.1,
    lagged=0.06,
    h1=1.0,
    h2=0.5,
    width=1.0,
    infl=1.5,
    shrink=1.0,
    l_nino=0.15,
    l_dmi=0.1,
    l_lagged=0.2,
    l_h1=0.7,
    l_h2=0.4,
    l_infl=3.0,
    amp=1.0,
)
NAMES = ("nino34", "dmi")
_TYPICAL = np.array([[0.85], [0.33]])  # standard deviations in °C
MONTHS_AHEAD = 24
_YEARS = 150


@dataclass(frozen=True)
class Drivers:
    """Niño 3.4, the DMI and the recent mean of Niño 3.4 by month: observed, then forecast, then 0."""

    start: int
    values: Floats  # (month, driver)
    first_unknown: int
    errors: Floats  # (month from `first_unknown`, driver, factor): the forecast's error on independent factors


def drivers(indices: Indices, names: list[str]) -> Drivers | None:
    usable = tuple(
        (index.start, index.values.tobytes()) if name in names and (index := indices.get(name)) else None
        for name in NAMES
    )
    return _drivers(usable) if any(usable) else None


@lru_cache(maxsize=64)
def _drivers(records: tuple[tuple[int, bytes] | None, ...]) -> Drivers | None:
    """Every series of a request or a backtest shares this, so it is remembered by the indices' own values."""
    given = [(each[0], np.frombuffer(each[1])) if each else (0, np.empty(0)) for each in records]
    ends = [start + int(seen[-1]) + 1 if len(seen := np.flatnonzero(~np.isnan(row))) else None for start, row in given]
    if all(end is None for end in ends):
        return None
    newest = max(end for end in ends if end is not None)
    ages = np.array([12 if end is None else min(newest - end, 12) for end in ends])
    start = max(min(start for start, row in given if len(row)), newest - 12 * _YEARS)
    raw = np.array([window(row, first, start, newest) for first, row in given]) / _TYPICAL
    known = ~np.isnan(raw)
    filled = np.where(known, raw, 0)
    # Against its own recent normal, so that a warming ocean is not taken for a lasting event.
    fading = 0.5 ** (1 / (12 * S["trend"]))
    sums, counts = lfilter([1], [1, -fading], [filled, known])
    past = (filled - sums / (counts + 60)) * known

    oldest = int(ages[ages < 12].max())
    ahead, errors = _project(past, known, ages, oldest)
    both = np.concatenate([past[:, : past.shape[1] - oldest], ahead], axis=1)
    keep = 0.5 ** (1 / S["lag"])
    values = np.column_stack([*both, lfilter([0, 1 - keep], [1, -keep], both[0])])
    errors = np.stack([*errors, lfilter([0, 1 - keep], [1, -keep], errors[0], axis=0)], axis=1)
    padded = np.concatenate([np.zeros((1, 3)), values, np.zeros((1, 3))])
    return Drivers(newest + MONTHS_AHEAD - len(values) - 1, padded, newest - oldest, errors)


def _project(past: Floats, known: np.ndarray, ages: Ints, oldest: int) -> tuple[Floats, Floats]:
    """Regresses the coming months on what is known now, over earlier years at this season and these ages."""
    count, leads = past.shape[1], np.arange(-oldest, MONTHS_AHEAD)
    padded = np.concatenate([np.zeros((2, 40)), past, np.zeros((2, MONTHS_AHEAD))], axis=1)
    origins = (count - 12 * np.arange(2, count // 12 + 1)[:, None] + [-1, 0, 1]).ravel()
    origins = origins[(origins > 0) & (origins <= count - MONTHS_AHEAD)]
    origins = np.append(origins[known[:, origins - 1].any(axis=0)], count) + 40
    nino, dmi = (padded[row, (origins - 1 - ages[row])[:, None] - np.arange(16)] * (ages[row] < 12) for row in (0, 1))
    inputs = np.column_stack(
        [nino[:, 0], nino[:, 1:4].mean(axis=1), nino[:, 4:16].mean(axis=1), dmi[:, 0], dmi[:, 1:4].mean(axis=1)]
    )
    # A short record leans on plain fading persistence.
    since = np.maximum(leads + 1 + ages[:, None], 0)
    fade = np.array([[0.88], [0.7]]) ** since
    prior: Floats = np.zeros((5, 2, len(leads)))
    prior[0, 0], prior[3, 1] = fade
    prior = prior.reshape(5, -1)
    earlier, now = inputs[:-1], inputs[-1]
    targets = padded[:, origins[:-1, None] + leads].transpose(1, 0, 2).reshape(len(earlier), prior.shape[1])
    gram = earlier.T @ earlier + S["ridge"] * np.eye(5)
    weights = prior + np.linalg.solve(gram, earlier.T @ (targets - earlier @ prior))
    unknown = (since > 0) & known.any(axis=1, keepdims=True)
    residuals = (targets - earlier @ weights) * unknown.ravel()
    ahead = np.where(unknown, (now @ weights).reshape(2, -1), padded[:, count + 40 + leads])
    covariance = residuals.T @ residuals / max(len(residuals), 1)
    sizes, factors = np.linalg.eigh(covariance)
    return ahead, (factors[:, -12:] * np.sqrt(sizes[-12:].clip(0))).reshape(2, len(leads), -1)


@cache
def _seasons(cycle: int) -> Floats:
    angle = 2 * np.pi * (np.arange(cycle) + 0.5) / cycle
    return np.column_stack([np.ones(cycle), np.cos(angle), np.sin(angle), np.cos(2 * angle), np.sin(2 * angle)])


def at(state: Drivers, span: Ints, cycle: int) -> Floats:
    """(period, driver)."""
    return state.values.take(span // (cycle // 12) - state.start, axis=0, mode="clip")


_STRENGTHS = np.geomspace(0.06, 16, 9)[:, None]


def response(inputs: Floats, anomalies: Floats, places: Ints, cycle: int, kind: str) -> Floats:
    """(place, driver): the anomaly that one unit of each driver brings, shrunk as far as the evidence asks."""
    p = "l_" if kind == "levels" else ""
    known = ~np.isnan(anomalies)
    seasons = _seasons(cycle)
    widths = np.outer(
        [S[p + "nino"], S[p + "dmi"], S[p + "lagged"]], [1, S[p + "h1"], S[p + "h1"], S[p + "h2"], S[p + "h2"]]
    ).ravel()
    design = (inputs[known][:, :, None] * seasons[places[known]][:, None, :]).reshape(-1, 15) * widths
    target = anomalies[known]
    noise = (1 + (S[p + "infl"] - 1) * cycle / 36) * (target @ target / len(target) + 1e-9)
    sizes, axes = np.linalg.eigh(design.T @ design / noise)
    pulls = axes.T @ (target @ design) / noise
    gains = _STRENGTHS / (1 + _STRENGTHS * sizes)
    evidence = (
        0.5 * (gains * pulls**2 - np.log1p(_STRENGTHS * sizes)).sum(axis=1)
        - 0.5 * (np.log(_STRENGTHS[:, 0]) / S["width"]) ** 2
    )
    chance = np.exp(evidence - evidence.max())
    weights = widths * (axes @ (chance @ gains * pulls)) / chance.sum()
    return seasons @ weights.reshape(3, 5).T
