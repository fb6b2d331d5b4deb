"""The formulas of a field's water, in mm, on numbers or arrays."""

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.crops.conditions import RainMethod
from dasarian.crops.fao56 import Amount

# KP-01, Indonesia's irrigation design standard, counts this share of the rain on a paddy.
PADDY_SHARE = 0.7
# Standing water evaporates this many times ET0.
OPEN_WATER = 1.1
# Dependable rain is exceeded in four years of five.
DEPENDABLE = 0.2


def effective_rain(rain: Floats, method: RainMethod = "usda", *, periods_in_month: int = 3) -> Floats:
    """The part of a period's rain that a crop can use, by the monthly formulas of USDA-SCS or FAO/AGLW."""
    month = rain * periods_in_month
    if method == "usda":
        first = np.clip(month, 0, 250)
        useful = first * (125 - 0.2 * first) / 125 + 0.1 * (month - first)
    else:
        useful = np.maximum(0.6 * month - 10, 0.8 * month - 24).clip(0, np.inf)
    return useful / periods_in_month


def recorded_dependable_rain(years: Floats) -> Floats:
    """R80 of each column of (year, period) totals with gaps: rank n/5 + 1 from the driest."""
    ranks = (~np.isnan(years)).sum(axis=0) // 5
    return np.sort(years, axis=0)[ranks, np.arange(years.shape[1])]


def preparation_rate(loss: Amount, days: int, water: float) -> Floats:
    """mm a day to soak and flood a paddy with `water` mm in `days`, while it loses `loss` mm a day.

    Van de Goor and Zijlstra: M·eᵏ ÷ (eᵏ − 1), with k = M·T ÷ S.
    """
    loss = np.maximum(loss, 1e-6)
    return loss / -np.expm1(-loss * days / water)


def soil_step(
    stored: Amount, rain: Amount, demand: Amount, capacity: Amount, depletion: float, *, overflows: bool = True
) -> tuple[Floats, Floats]:
    """One dasarian of the soil bucket: the water that the crop gets, and the water left.

    Below (1 − depletion) of the capacity, the crop's uptake falls in proportion.
    """
    return drawn_from(
        np.add(stored, rain), demand, uptake(demand, capacity, depletion), capacity if overflows else None
    )


def uptake(demand: Amount, capacity: Amount, depletion: float) -> Floats:
    """The largest share of the soil's water that the crop can take in a dasarian."""
    return np.multiply(demand, 1 / ((1 - depletion) * capacity)).clip(0, 1)


def drawn_from(water: Floats, demand: Amount, share: Amount, capacity: Amount | None) -> tuple[Floats, Floats]:
    """`soil_step` from the stored water and the rain together, which it overwrites, and the `uptake`."""
    used = np.minimum(water * share, demand)
    water -= used
    return used, water if capacity is None else at_most(water, capacity)


def at_most(amounts: Floats, limit: Amount) -> Floats:
    """For a plain number, numpy's `clip` is three times as fast as its `minimum`."""
    return np.minimum(amounts, limit) if isinstance(limit, np.ndarray) else amounts.clip(0, limit)


def intake(need: Floats, efficiency: float) -> Floats:
    """Litres a second for a hectare, from a need in mm a day."""
    return need / (8.64 * efficiency)
