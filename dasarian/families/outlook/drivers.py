"""The ocean indices as drivers: observed where they are known, and forecast from their own past where they are not."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints, window
from dasarian.core.caching import cached_arrays
from dasarian.core.series import Indices, Series
from dasarian.families.outlook.smoothing import fading_sums

NAMES = ("nino34", "dmi")
TYPICAL = np.array([[0.85], [0.33]])  # standard deviations in °C
MONTHLY_PERSISTENCE = np.array([[0.88], [0.7]])
NORMAL_HALF_LIFE_MONTHS = 240
LAG_HALF_LIFE_MONTHS = 3  # land takes about a season to follow the Pacific
MONTHS_AHEAD = 24
_YEARS, _FACTORS, _RIDGE = 150, 12, 5.0
_TOO_OLD = 12  # months behind the other index
_PADDING = 40  # months of zeros, so that every origin has a past


@dataclass(frozen=True, eq=False)
class Drivers:
    """Niño 3.4, the DMI and the recent mean of Niño 3.4, in standard deviations. Outside their span they are 0."""

    start: int
    values: Floats  # (month, driver)
    first_unknown: int
    errors: Floats  # (month from `first_unknown`, factor, driver): the forecast's error on independent factors

    def at(self, months: Ints) -> Floats:
        return self.values.take(months - self.start, axis=0, mode="clip")

    def errors_at(self, months: Ints) -> Floats:
        return self.errors.take(months - self.first_unknown, axis=0, mode="clip")


def drivers_of(indices: Indices, names: list[str]) -> Drivers | None:
    """None if no index among `names` has a value."""
    return _drivers_of(*[indices.get(name) if name in names else None for name in NAMES])


@lru_cache(maxsize=16)
def _drivers_of(*given: Series | None) -> Drivers | None:
    """A stored model's indices are the same objects in every request, which saves hashing their values."""
    return _drivers(tuple((each.start, each.values.tobytes()) if each else (0, b"") for each in given))


@cached_arrays
def _drivers(records: tuple[tuple[int, bytes], ...]) -> Drivers | None:
    """Every series of a request or a backtest shares this, so it is remembered by the indices' own values."""
    given = [(start, np.frombuffer(data)) for start, data in records]
    seen = [start + np.flatnonzero(~np.isnan(row)) for start, row in given]
    if not any(map(len, seen)):
        return None
    end = max(int(months[-1]) + 1 for months in seen if len(months))
    start = max(min(int(months[0]) for months in seen if len(months)), end - 12 * _YEARS)
    ages = np.array([min(end - 1 - months[-1], _TOO_OLD) if len(months) else _TOO_OLD for months in seen])
    raw = np.array([window(row, first, start, end) for first, row in given]) / TYPICAL
    known = ~np.isnan(raw)
    filled = np.where(known, raw, 0)
    # Against its own recent normal, so that a warming ocean is not taken for a lasting event.
    sums, counts = fading_sums(np.array([filled, known]), NORMAL_HALF_LIFE_MONTHS)
    past = (filled - sums / (counts + 60)) * known

    oldest = int(ages[ages < _TOO_OLD].max())
    ahead, errors = _project(past, known, ages, np.arange(-oldest, MONTHS_AHEAD))
    values = _with_lagged(np.concatenate([past[:, : max(past.shape[1] - oldest, 0)], ahead], axis=1)).T
    values = np.pad(values, ((1, 1), (0, 0)))
    errors = _with_lagged(errors.transpose(0, 2, 1)).T
    return Drivers(end + MONTHS_AHEAD + 1 - len(values), values.copy(), end - oldest, errors.copy())


def _with_lagged(pair: Floats) -> Floats:
    """Adds the fading mean of the first index over earlier months, which are the last axis."""
    lagged = np.zeros_like(pair[:1])
    lagged[..., 1:] = fading_sums(pair[0, ..., :-1], LAG_HALF_LIFE_MONTHS) * (1 - 0.5 ** (1 / LAG_HALF_LIFE_MONTHS))
    return np.concatenate([pair, lagged])


def _project(past: Floats, known: Flags, ages: Ints, leads: Ints) -> tuple[Floats, Floats]:
    """Regresses the coming months on what is known now, over earlier years at this season and with these ages.

    Gives (index, lead) values and (index, lead, factor) errors. Working by season brings in the spring barrier.
    """
    count = past.shape[1]
    padded = np.pad(past, ((0, 0), (_PADDING, MONTHS_AHEAD)))
    origins = (count - 12 * np.arange(2, count // 12 + 1)[:, None] + [-1, 0, 1]).ravel()
    origins = origins[(origins > 0) & (origins <= count - MONTHS_AHEAD)]
    origins = np.append(origins[known[:, origins - 1].any(axis=0)], count) + _PADDING
    nino, dmi = (padded[i, (origins - 1 - ages[i])[:, None] - np.arange(16)] * (ages[i] < _TOO_OLD) for i in (0, 1))
    spells = [nino[:, :1], dmi[:, :1], nino[:, 1:4], dmi[:, 1:4], nino[:, 4:]]
    inputs = np.column_stack([spell.mean(axis=1) for spell in spells])
    earlier, now = inputs[:-1], inputs[-1]
    targets = np.hstack(list(padded[:, origins[:-1, None] + leads]))

    # A short record leans on plain fading persistence.
    since = np.maximum(leads + 1 + ages[:, None], 0)
    prior = (np.eye(len(now), 2)[:, :, None] * MONTHLY_PERSISTENCE**since).reshape(len(now), -1)
    gram = earlier.T @ earlier + _RIDGE * np.eye(len(now))
    weights = prior + np.linalg.solve(gram, earlier.T @ (targets - earlier @ prior))
    unknown = (since > 0) & known.any(axis=1, keepdims=True)
    ahead = np.where(unknown, (now @ weights).reshape(2, -1), padded[:, count + _PADDING + leads])
    residuals = (targets - earlier @ weights) * unknown.ravel()
    sizes, factors = np.linalg.eigh(residuals.T @ residuals / max(len(residuals), 1))
    return ahead, (factors * np.sqrt(sizes.clip(0)))[:, -_FACTORS:].reshape(2, len(leads), -1)
