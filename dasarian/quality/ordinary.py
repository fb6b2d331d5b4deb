"""Tells cheaply that new rain leaves a record far from anything that `plausibility.review` would doubt."""

from dataclasses import dataclass

import numpy as np

from dasarian.core.arrays import Flags, Floats
from dasarian.core.series import Series
from dasarian.quality import plausibility

# The review's normals are medians. In a record of so many years, a year of new values moves them far less than this.
_FEWEST_YEARS, _MARGIN = 10, 1.5
# Looser than the review's, so that no year which it counts is missed.
_LEAST_COVER = 0.55


@dataclass(frozen=True)
class Ordinary:
    """For one record and one span of periods. The share of the usual rain in any twelve months is linear in them."""

    shares: Floats  # of each twelve months that the span enters, if it has no rain
    weights: Floats  # (twelve months, period): what one mm adds
    least: float
    suspect_if_dry: Flags

    def admits(self, rain: Floats) -> bool:
        """A gap is never admitted, since it changes which months count."""
        shares = (self.shares + self.weights @ rain).tolist()
        most = plausibility.MOST_RAIN_SHARE / _MARGIN
        return all(self.least < share < most for share in shares) and (
            0 not in rain.tolist() or not (self.suspect_if_dry & (rain == 0)).any()
        )


def ordinary_rain(stored: Series, usual: Series) -> Ordinary | None:
    """`usual` is the span, filled with its normals. None if the record is too short or too odd to vouch for it."""
    if len(usual.values) > stored.step.cycle or np.isnan(usual.values).any():
        return None
    first, months = plausibility.by_month([stored.updated(usual)])
    if np.count_nonzero(~np.isnan(months).reshape(-1, 12), axis=0).min() <= _FEWEST_YEARS:
        return None
    normals = plausibility.monthly_normals(months)
    (shares,), years, (totals,) = plausibility.yearly_shares(months, normals, _LEAST_COVER)
    least = _MARGIN * float(np.nan_to_num(plausibility.least_shares(_MARGIN * years)[0], nan=-1))
    if ((shares <= least) | (shares >= plausibility.MOST_RAIN_SHARE / _MARGIN)).any():
        return None
    own = np.arange(usual.start, usual.end) // (stored.step.cycle // 12) - first
    into = own - np.arange(len(shares))[:, None]
    weights = ((into >= 0) & (into < 12) & ~np.isnan(months[0, own])) / totals[:, None]
    if not (entered := (weights > 0).any(axis=1)).any():
        return None
    # Inside the record, a run of zeros may lead from one wet season to the next.
    suspect = (normals[0, own] >= plausibility.WET_MONTH / _MARGIN**2) | (usual.end < stored.end)
    return Ordinary((shares - weights @ usual.values)[entered], weights[entered], least, suspect)
