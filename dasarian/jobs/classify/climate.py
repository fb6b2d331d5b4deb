"""The classes of a whole year: Oldeman, Schmidt-Ferguson, and temperature, humidity and wind."""

from typing import Literal

import numpy as np

from dasarian.classes import oldeman
from dasarian.classes.normals import Years
from dasarian.classes.scales import MOHR_MONTH, OLDEMAN_MONTH, SCHMIDT_FERGUSON, Scale
from dasarian.classes.year import Year
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.parts import Text, part
from dasarian.core.variables import VARIABLES
from dasarian.jobs.classify.months import Chances, Months, shares, typical

# With fewer years, a class describes those years and not the site.
CLIMATE_YEARS = 10
_WETNESS = ("very_wet", "wet", "fairly_wet", "moderate", "fairly_dry", "dry", "very_dry", "extremely_dry")


Basis = Literal["climate", "short_record", "year"]


@part
class Advice:
    """The rain-fed cropping that suits a zone."""

    zone: str
    """The site's, also in a forecast: one year's pattern is no guide to what a place can grow."""
    code: str
    """A stable identifier."""
    text: Text


@part
class NormalZone:
    zone: str
    years: Years | None


@part
class Oldeman(Months):
    zone: str
    """Such as D3. For a forecast, the likeliest pattern of that one year; `normal` has the site's zone."""
    basis: Basis
    """Ten years or more, fewer, or one. One year has a pattern, which is not the site's class."""
    probabilities: Chances
    usual: Chances
    """For a forecast, the chances of one ordinary year, which is all that `probabilities` can be compared with."""
    wet_run: int
    dry_run: int
    advice: Advice
    normal: NormalZone | None
    """For a forecast, the zone of the record's monthly means."""

    @property
    def site_zone(self) -> str:
        return self.advice.zone

    @property
    def year_zone(self) -> str | None:
        return self.zone if self.probabilities else None

    @property
    def chance(self) -> float | None:
        return self.probabilities[self.zone] if self.probabilities else None

    def in_words(self) -> list[Message]:
        """Of a forecast: the site's zone and its advice, and then the coming year beside other single years."""
        code = "zone.year" if self.usual else "zone.year_alone"
        year = Message(code, zone=self.zone, chance=self.chance, usual=(self.usual or {}).get(self.zone, 0))
        if self.normal is None or self.normal.years is None:
            return [year]
        years, own = self.normal.years, self.normal.zone
        site = Message("zone.site" if years.count >= CLIMATE_YEARS else "zone.site_short", zone=own, years=str(years))
        return [site, self.advice.text, year, *([Message("zone.differs")] if own != self.zone else [])]


@part
class SchmidtFerguson:
    type: str
    """A to H. Of `q`, which for a forecast is the median."""
    label: str
    basis: Basis
    probabilities: Chances
    q: float | None
    """Dry months ÷ wet months. null when no month is wet, which is type H."""
    dry_months: float
    wet_months: float
    years: Years | None
    normal: str | None
    """For a forecast, which is of one year, the site's own type."""

    @property
    def site_type(self) -> str:
        return self.normal or self.type


@part
class Level(Months):
    unit: str
    mean: float
    label: str
    """Of the mean."""
    probabilities: Chances


def describe_oldeman(rain: Year) -> Oldeman:
    values, months = typical(rain, OLDEMAN_MONTH)
    wet_run, dry_run = oldeman.runs(values)
    ranks = oldeman.zone_ranks(wet_run, dry_run)
    likeliest = int(np.bincount(ranks).argmax())
    zone, probabilities = oldeman.ZONES[likeliest], shares(oldeman.ZONES, ranks)
    # The commonest pair of runs within that zone, so that the three agree.
    pairs = (13 * wet_run.astype(int) + dry_run)[ranks == likeliest]
    wet, dry = divmod(int(np.bincount(pairs).argmax()), 13)
    normal = None
    if rain.forecast and rain.climate.counts.all():
        normal = NormalZone(zone=oldeman.zone(rain.climate.means), years=rain.climate.years)
    own, ordinary = normal.zone if normal else zone, rain.ordinary
    return Oldeman(
        zone=zone,
        basis=_basis(rain),
        probabilities=probabilities,
        usual=None if ordinary is None else shares(oldeman.ZONES, oldeman.zone_ranks(*oldeman.runs(ordinary))),
        wet_run=wet,
        dry_run=dry,
        advice=Advice(zone=own, code=oldeman.ADVICE[own], text=Message(f"advice.{oldeman.ADVICE[own]}")),
        normal=normal,
        **vars(months),
    )


def describe_schmidt_ferguson(rain: Year, *, of_record: bool = False) -> SchmidtFerguson:
    """Months are counted within each year, and the counts averaged: monthly means would hide the dry years."""
    if coming := bool(rain.forecast and not of_record):
        ranks, years = MOHR_MONTH.ranks(rain.values), None
        dry, wet = (ranks == 0).sum(axis=1), (ranks == 2).sum(axis=1)
    else:
        climate = rain.whole_climate()
        ranks, years = np.where(np.isnan(climate.grid), -1, MOHR_MONTH.ranks(climate.grid)), climate.years
        dry, wet = (((ranks == rank) / climate.counts).sum().reshape(1) for rank in (0, 2))
    if not (defined := dry + wet > 0).any():
        raise CannotFitError("classify.no_q")
    ratio = np.divide(dry, wet, out=np.full(len(dry), np.inf), where=wet > 0)[defined]
    probabilities = shares(SCHMIDT_FERGUSON.labels, SCHMIDT_FERGUSON.ranks(ratio))
    median = float(np.sort(ratio)[len(ratio) // 2])
    kind = SCHMIDT_FERGUSON.label(median)
    return SchmidtFerguson(
        type=kind,
        label=_WETNESS[SCHMIDT_FERGUSON.labels.index(kind)],
        basis=_basis(rain),
        probabilities=probabilities,
        q=round(median, 4) if np.isfinite(median) else None,
        dry_months=round(float(dry.mean()), 2),
        wet_months=round(float(wet.mean()), 2),
        years=years,
        normal=_site_type(rain) if coming else None,
    )


def _site_type(rain: Year) -> str | None:
    try:
        return describe_schmidt_ferguson(rain, of_record=True).type
    except CannotFitError:
        return None


def describe_level(scale: Scale, year: Year) -> Level:
    """The class of each month, and of the mean of the twelve."""
    values, months = typical(year, scale)
    means = values.mean(axis=1)
    probabilities = shares(scale.labels, scale.ranks(means))
    unit, mean = VARIABLES[year.history.variable].unit, float(means.mean())
    return Level(unit=unit, mean=round(mean, 3), label=scale.label(mean), probabilities=probabilities, **vars(months))


def _basis(rain: Year) -> Basis:
    fewest = 1 if rain.forecast else rain.climate.counts.min()
    return "climate" if fewest >= CLIMATE_YEARS else "short_record" if fewest > 1 else "year"
