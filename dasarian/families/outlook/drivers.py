"""The ocean indices as drivers: observed where they are known, and forecast from their own past where they are not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dasarian.core.arrays import Flags, Floats, Ints, window
from dasarian.core.caching import cached_arrays
from dasarian.core.indices import INDICES
from dasarian.core.series import Indices, Series
from dasarian.families.outlook.smoothing import fading_sums

# The two indices of a basin are forecast together.
INDO_PACIFIC, ATLANTIC = ("nino34", "dmi"), ("tna", "tsa")
INDO_PACIFIC_DRIVERS = 3
# From the Atlantic's indices to its drivers: north less south, which moves the rain belt, and their warmth together.
_ATLANTIC_DRIVERS = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
NORMAL_HALF_LIFE_MONTHS = 240
LAG_HALF_LIFE_MONTHS = 3  # land takes about a season to follow the Pacific
MONTHS_AHEAD = 24
_YEARS, _FACTORS, _RIDGE = 150, 12, 5.0
_TOO_OLD = 12  # months behind the other index
_PADDING = 40  # months of zeros, so that every origin has a past


@dataclass(frozen=True, eq=False)
class Drivers:
    """In standard deviations, and 0 outside their span.

    A site's drivers are Niño 3.4, the DMI and the recent mean of Niño 3.4, and then the Atlantic's two if they count.
    """

    start: int
    values: Floats  # (month, driver)
    first_unknown: int
    errors: Floats  # (month from `first_unknown`, factor, driver): the forecast's error on independent factors

    def at(self, months: Ints) -> Floats:
        return self.values.take(months - self.start, axis=0, mode="clip")

    def errors_at(self, months: Ints) -> Floats:
        return self.errors.take(months - self.first_unknown, axis=0, mode="clip")


@dataclass(frozen=True, eq=False)
class Basin(Drivers):
    """Two indices as they are. One in °C is (its value here + its `normal`) × its typical size."""

    names: tuple[str, ...]
    normals: Floats
    records: tuple[tuple[int, bytes], ...]  # each index's first month and its values

    def before(self, month: int) -> "Basin | None":
        """As it was when only the months before this one were known."""
        return _basin(self.names, tuple((start, data[: 8 * max(month - start, 0)]) for start, data in self.records))


def drivers_of(indices: Indices, names: Sequence[str]) -> Drivers | None:
    """None if no index among `names` has a value."""
    return drivers_from(*basins_of(indices, names))


def basins_of(indices: Indices, names: Sequence[str]) -> list[Basin | None]:
    """The Indo-Pacific, and the Atlantic if it is among `names`. A basin with no values is None."""
    pairs = (INDO_PACIFIC, ATLANTIC) if ATLANTIC[0] in names or ATLANTIC[1] in names else (INDO_PACIFIC,)
    return [_basin_of(pair, *[indices.get(name) if name in names else None for name in pair]) for pair in pairs]


@cached_arrays
def drivers_from(pacific: Basin | None, *more: Basin | None) -> Drivers | None:
    main = pacific and Drivers(
        pacific.start,
        np.pad(_with_lagged(pacific.values[1:-1].T).T, ((1, 1), (0, 0))).copy(),
        pacific.first_unknown,
        _with_lagged(pacific.errors.T).T.copy(),
    )
    if not more or not (present := [each for each in (main, *more) if each]):
        return main
    start, first_unknown = min(each.start for each in present), min(each.first_unknown for each in present)
    months = np.arange(start, max(each.start + len(each.values) for each in present))
    ahead = months[months >= first_unknown]
    # Each basin errs on factors of its own. One that is unknown may be in any state.
    values, errors = np.zeros((len(months), INDO_PACIFIC_DRIVERS + 2)), []
    for part, columns, to_drivers in ((main, slice(0, -2), np.eye(3)), (more[0], slice(-2, None), _ATLANTIC_DRIVERS)):
        errors.append(np.zeros((len(ahead), _FACTORS, values.shape[1])))
        if part:
            values[:, columns] = part.at(months) @ to_drivers
            unknown = (ahead >= part.first_unknown)[:, None, None]
            errors[-1][..., columns] = part.errors_at(ahead) @ to_drivers * unknown
        else:
            errors[-1][:, : len(to_drivers), columns] = to_drivers
    return Drivers(start, values, first_unknown, np.concatenate(errors, axis=1))


@lru_cache(maxsize=16)
def _basin_of(names: tuple[str, ...], *given: Series | None) -> Basin | None:
    """A stored model's indices are the same objects in every request, which saves hashing their values."""
    return _basin(names, tuple((each.start, each.values.tobytes()) if each else (0, b"") for each in given))


@cached_arrays
def _basin(names: tuple[str, ...], records: tuple[tuple[int, bytes], ...]) -> Basin | None:
    """Every series of a request or a backtest shares this, so it is remembered by the indices' own values."""
    given = [(start, np.frombuffer(data)) for start, data in records]
    seen = [start + np.flatnonzero(~np.isnan(row)) for start, row in given]
    if not any(map(len, seen)):
        return None
    end = max(int(months[-1]) + 1 for months in seen if len(months))
    start = max(min(int(months[0]) for months in seen if len(months)), end - 12 * _YEARS)
    ages = np.array([min(end - 1 - months[-1], _TOO_OLD) if len(months) else _TOO_OLD for months in seen])
    raw = np.array([window(row, first, start, end) for first, row in given]) / [[INDICES[n].typical] for n in names]
    known = ~np.isnan(raw)
    filled = np.where(known, raw, 0)
    # Against its own recent normal, so that a warming ocean is not taken for a lasting event.
    sums, counts = fading_sums(np.array([filled, known]), NORMAL_HALF_LIFE_MONTHS)
    normals = sums / (counts + 60)
    past = (filled - normals) * known

    oldest = int(ages[ages < _TOO_OLD].max())
    persistence = np.array([[INDICES[name].persistence] for name in names])
    ahead, errors = _project(past, known, ages, np.arange(-oldest, MONTHS_AHEAD), persistence)
    values = np.pad(np.concatenate([past[:, : max(past.shape[1] - oldest, 0)], ahead], axis=1).T, ((1, 1), (0, 0)))
    first = end + MONTHS_AHEAD + 1 - len(values)
    return Basin(first, values, end - oldest, errors.transpose(1, 2, 0), names, normals[:, -1].copy(), records)


def _with_lagged(pair: Floats) -> Floats:
    """Adds the fading mean of the first index over earlier months, which are the last axis."""
    lagged = np.zeros_like(pair[:1])
    lagged[..., 1:] = fading_sums(pair[0, ..., :-1], LAG_HALF_LIFE_MONTHS) * (1 - 0.5 ** (1 / LAG_HALF_LIFE_MONTHS))
    return np.concatenate([pair, lagged])


def _project(past: Floats, known: Flags, ages: Ints, leads: Ints, persistence: Floats) -> tuple[Floats, Floats]:
    """Regresses the coming months on what is known now, over earlier years at this season and with these ages.

    Gives (index, lead) values and (index, lead, factor) errors. Working by season brings in the spring barrier.
    """
    count = past.shape[1]
    padded = np.pad(past, ((0, 0), (_PADDING, MONTHS_AHEAD)))
    origins = (count - 12 * np.arange(2, count // 12 + 1)[:, None] + [-1, 0, 1]).ravel()
    origins = origins[(origins > 0) & (origins <= count - MONTHS_AHEAD)]
    origins = np.append(origins[known[:, origins - 1].any(axis=0)], count) + _PADDING
    one, other = (padded[i, (origins - 1 - ages[i])[:, None] - np.arange(16)] * (ages[i] < _TOO_OLD) for i in (0, 1))
    spells = [one[:, :1], other[:, :1], one[:, 1:4], other[:, 1:4], one[:, 4:]]
    inputs = np.column_stack([spell.mean(axis=1) for spell in spells])
    earlier, now = inputs[:-1], inputs[-1]
    targets = np.hstack(list(padded[:, origins[:-1, None] + leads]))

    # A short record leans on plain fading persistence.
    since = np.maximum(leads + 1 + ages[:, None], 0)
    prior = (np.eye(len(now), 2)[:, :, None] * persistence**since).reshape(len(now), -1)
    gram = earlier.T @ earlier + _RIDGE * np.eye(len(now))
    weights = prior + np.linalg.solve(gram, earlier.T @ (targets - earlier @ prior))
    unknown = (since > 0) & known.any(axis=1, keepdims=True)
    ahead = np.where(unknown, (now @ weights).reshape(2, -1), padded[:, count + _PADDING + leads])
    residuals = (targets - earlier @ weights) * unknown.ravel()
    sizes, factors = np.linalg.eigh(residuals.T @ residuals / max(len(residuals), 1))
    return ahead, (factors * np.sqrt(sizes.clip(0)))[:, -_FACTORS:].reshape(2, len(leads), -1)
