"""The classes of a whole year: Oldeman, Schmidt-Ferguson, and temperature, humidity and wind."""

from typing import Any

import numpy as np

from dasarian.classes import oldeman
from dasarian.classes.scales import MOHR_MONTH, OLDEMAN_MONTH, SCHMIDT_FERGUSON, Scale
from dasarian.classes.year import Year, shares
from dasarian.core.errors import CannotFitError
from dasarian.core.variables import VARIABLES

# With fewer years, a class describes those years and not the site.
CLIMATE_YEARS = 10
_WETNESS = ("very_wet", "wet", "fairly_wet", "moderate", "fairly_dry", "dry", "very_dry", "extremely_dry")


def describe_oldeman(rain: Year) -> dict[str, Any]:
    values, months = rain.typical(OLDEMAN_MONTH)
    wet_run, dry_run = oldeman.runs(values)
    ranks = oldeman.zone_ranks(wet_run, dry_run)
    likeliest = int(np.bincount(ranks).argmax())
    zone, probabilities = oldeman.ZONES[likeliest], shares(oldeman.ZONES, ranks)
    # The commonest pair of runs within that zone, so that the three agree.
    pairs = (13 * wet_run.astype(int) + dry_run)[ranks == likeliest]
    wet, dry = divmod(int(np.bincount(pairs).argmax()), 13)
    normal = None
    if rain.forecast and rain.climate.counts.all():
        normal = {"zone": oldeman.zone(rain.climate.means), "years": rain.climate.years}
    return {
        "zone": zone,
        "basis": _basis(rain),
        "probabilities": probabilities,
        "wet_run": wet,
        "dry_run": dry,
        "advice": oldeman.ADVICE[zone],
        "normal": normal,
        **months,
    }


def describe_schmidt_ferguson(rain: Year) -> dict[str, Any]:
    """Months are counted within each year, and the counts averaged: monthly means would hide the dry years."""
    if rain.forecast:
        ranks, years = MOHR_MONTH.ranks(rain.values), None
        dry, wet = (ranks == 0).sum(axis=1), (ranks == 2).sum(axis=1)
    else:
        climate = rain.whole_climate()
        ranks, years = np.where(np.isnan(climate.grid), -1, MOHR_MONTH.ranks(climate.grid)), climate.years
        dry, wet = (((ranks == rank) / climate.counts).sum().reshape(1) for rank in (0, 2))
    if not (defined := dry + wet > 0).any():
        raise CannotFitError("No month is under 60 mm or over 100 mm, so Q is 0 ÷ 0.")
    ratio = np.divide(dry, wet, out=np.full(len(dry), np.inf), where=wet > 0)[defined]
    probabilities = shares(SCHMIDT_FERGUSON.labels, SCHMIDT_FERGUSON.ranks(ratio))
    median = float(np.sort(ratio)[len(ratio) // 2])
    kind = SCHMIDT_FERGUSON.label(median)
    return {
        "type": kind,
        "label": _WETNESS[SCHMIDT_FERGUSON.labels.index(kind)],
        "basis": _basis(rain),
        "probabilities": probabilities,
        "q": round(median, 4) if np.isfinite(median) else None,
        "dry_months": round(float(dry.mean()), 2),
        "wet_months": round(float(wet.mean()), 2),
        "years": years,
    }


def describe_level(scale: Scale, year: Year) -> dict[str, Any]:
    """The class of each month, and of the mean of the twelve."""
    values, months = year.typical(scale)
    means = values.mean(axis=1)
    probabilities = shares(scale.labels, scale.ranks(means))
    unit, mean = VARIABLES[year.history.variable].unit, float(means.mean())
    return {"unit": unit, "mean": round(mean, 3), "label": scale.label(mean), "probabilities": probabilities, **months}


def _basis(rain: Year) -> str:
    fewest = 1 if rain.forecast else rain.climate.counts.min()
    return "climate" if fewest >= CLIMATE_YEARS else "short_record" if fewest > 1 else "year"
