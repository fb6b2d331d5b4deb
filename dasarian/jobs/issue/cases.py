"""What is kept of an issued forecast's paths so that it can be scored, whatever quantiles it was given out with.

It is an array of (series, lead, column), stored as whole numbers.
"""

import zlib
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from dasarian.core.arrays import Floats
from dasarian.core.errors import CannotFitError
from dasarian.core.paths import PATHS, Forecast, sorted_quantiles
from dasarian.core.series import Key, Panel
from dasarian.families import BASELINE_FAMILY, family_named
from dasarian.families.hindcasts import DECILES
from dasarian.jobs.forecast.job import DECIMALS
from dasarian.jobs.forecaster import Ensemble, Forecaster
from dasarian.verification.scores import tercile_shares

SERIES_IN_PART = 256
# A tenth of the paths' values, evenly spaced, gives the CRPS to about a thousandth.
_MEMBER_LEVELS = tuple(((np.arange(50) + 0.5) / 50).tolist())
MEAN, QUANTILES, MEMBERS = 0, slice(1, 10), slice(10, 60)
# Climatology's, from the record that the forecast knew; and the forecast's chance of each tercile or less.
BASE_MEAN, BASE_QUANTILES, TERCILES, SHARES = 60, slice(61, 70), slice(70, 72), slice(72, 74)
_COLUMNS, _STORED = 74, np.dtype("<i4")
# Amounts are rounded to hundredths, as an answer's are, and a share is a count of paths.
_SCALE = np.array([10**DECIMALS] * SHARES.start + [PATHS] * 2)

# Some series of an issue, and their numbers, compressed.
Part = tuple[Sequence[Key], bytes]


def parts_to_keep(forecaster: Forecaster) -> Iterator[Part]:
    ensembles = (each for _, by_variable in forecaster.sites() for each in by_variable.values())
    while some := [(each.forecast.key, _numbers(each)) for each in islice(ensembles, SERIES_IN_PART)]:
        keys, numbers = zip(*some, strict=True)
        yield keys, _packed(np.array(numbers))


def unpacked(part: Part) -> NDArray[np.uint8]:
    """The bytes of each series and lead, of which `numbers_in` decodes only those that are wanted."""
    keys, numbers = part
    planes = np.frombuffer(zlib.decompress(numbers), np.uint8)
    return np.moveaxis(planes.reshape(_STORED.itemsize, len(keys), -1, _COLUMNS), 0, 2)


def numbers_in(cases: NDArray[np.uint8]) -> Floats:
    """From (case, byte, column) to (case, column)."""
    steps = cases[:, -1].view(np.int8).astype(_STORED)
    for rank in reversed(range(_STORED.itemsize - 1)):
        steps <<= 8
        steps |= cases[:, rank]
    return steps.cumsum(axis=-1, out=steps) / _SCALE


def _packed(numbers: Floats) -> bytes:
    """Steps between columns are small, and their bytes of one rank are alike, so both help the compression."""
    steps = np.diff(np.rint(numbers * _SCALE), prepend=0).astype(_STORED)
    return zlib.compress(steps.view(np.uint8).reshape(-1, _STORED.itemsize).T.tobytes(), level=1)


def _numbers(ensemble: Ensemble) -> Floats:
    ours, base = ensemble.forecast, _climatology(ensemble)
    terciles = sorted_quantiles(base.values, (1 / 3, 2 / 3)).round(DECIMALS)
    amounts = np.column_stack(
        [
            ours.mean(),
            sorted_quantiles(ours.values, (*DECILES, *_MEMBER_LEVELS)),
            base.mean(),
            sorted_quantiles(base.values, DECILES),
        ]
    )
    return np.column_stack([amounts.round(DECIMALS), terciles, tercile_shares(ours.values, terciles)])


def _climatology(ensemble: Ensemble) -> Forecast:
    """A record too short for one is its own reference, and so shows no skill."""
    family, history = family_named(BASELINE_FAMILY), ensemble.history
    unit = Panel.of([history])
    try:
        return family.forecast(family.fit_checked(unit), unit, ensemble.forecast.horizon)[0]
    except CannotFitError:
        return ensemble.forecast
