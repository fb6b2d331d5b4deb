"""The standardised precipitation index: a gamma fit by Thom's approximation, with the zeros counted apart."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammainc, gammaincinv, ndtr, ndtri

from dasarian.core.arrays import Floats
from dasarian.core.messages import Message

LIMIT = 3.09
FEWEST_YEARS = 10


@dataclass(frozen=True)
class Calibration:
    """One entry for each calendar period. `shape` is NaN where `reasons` has a reason."""

    zeros: Floats
    shape: Floats
    scale: Floats
    reasons: list[Message | None]

    def index(self, totals: Floats) -> Floats:
        """Φ⁻¹(zeros + (1 − zeros)·Γ(total)), within ±3.09. The last axis of `totals` is the calendar period."""
        below = self.zeros + (1 - self.zeros) * gammainc(self.shape, totals / self.scale)
        return ndtri(below).clip(-LIMIT, LIMIT)

    def totals_at(self, indexes: Floats) -> Floats:
        """(index, calendar period): the reverse. An index that even a total of 0 is above has −1."""
        shares = (ndtr(indexes)[:, None] - self.zeros) / np.maximum(1 - self.zeros, 1e-9)
        return np.where(shares < 0, -1, gammaincinv(self.shape, shares) * self.scale)


def calibrate(totals: Floats) -> Calibration:
    """From (year, calendar period) totals, with NaN for a gap."""
    years, wet = (~np.isnan(totals)).sum(axis=0), totals > 0
    wet_years = np.maximum(wet.sum(axis=0), 1)
    mean = np.maximum(np.where(wet, totals, 0).sum(axis=0) / wet_years, 1e-12)
    skew = np.log(mean) - np.log(np.where(wet, totals, 1)).sum(axis=0) / wet_years
    zeros = (totals == 0).sum(axis=0) / np.maximum(years, 1)
    reasons = [_reason(*each) for each in zip(years.tolist(), zeros.tolist(), skew.tolist(), strict=True)]
    skew[[reason is not None for reason in reasons]] = np.nan
    shape = (1 + np.sqrt(1 + 4 * skew / 3)) / (4 * skew)
    return Calibration(zeros, shape, mean / shape, reasons)


def _reason(years: int, zeros: float, skew: float) -> Message | None:
    if years < FEWEST_YEARS:
        return Message("classify.spi_few_years", fewest=FEWEST_YEARS, count=years)
    if zeros > 0.5:
        return Message("classify.spi_rainless")
    if skew < 1e-6:
        return Message("classify.spi_constant")
    return None
