"""Rough temperature and ET0 for a gauge that has only rain, from where it stands and when it is wet."""

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.series import Site
from dasarian.crops import fao56
from dasarian.crops.calendar import YEAR

_TROPICAL_MEAN, _TROPICS, _COOLING_A_DEGREE = 27.5, 18.0, 0.55  # °C at sea level, up to this latitude, and beyond it
_LAPSE = 0.0055  # °C a metre
_SWING_A_DEGREE = 0.25  # °C between the year's mean and its coldest dasarian, for each degree of latitude
_COLDEST = 1  # the place in the year of mid-January
# °C between night and day: with no rain all year, and under daily rain. These and the next two are fitted to ET0.
_DRY_RANGE, _WET_RANGE = 20.0, 5.0
# The rain, in mm a dasarian, that takes away about two thirds of the difference: the month's own, and the year's.
_MONTH_RAIN, _YEAR_RAIN = 40.0, 60.0
# °C more for each metre of height, under rain: high land is far from the sea, and its air is thin.
_THIN_AIR = 0.0025
# The share of the difference that a sea breeze leaves.
_ON_A_COAST = 0.25
# °C by which parched land under a high sun can pass the estimate, which knows nothing of the heat before a monsoon.
_PARCHED = 6.0
# MJ/m² a day above the air, between which the sun goes from low to high.
_LOW_SUN, _HIGH_SUN = 25.0, 40.0
# mm a dasarian, under which cloud and wet land keep a season from being hotter than the estimate.
_SOAKED = 100.0
# Beyond the tropics, summer may outlast the estimate by this many dasarians. That sets in between these latitudes.
_LINGERS, _SUBTROPICS = 3, (_TROPICS, 28)
# °C by which one year in five has hotter afternoons than usual, for each degree of latitude.
_HOT_YEAR = 0.06
# Row n has the place in the year that comes n dasarians before each.
_EARLIER = (np.arange(YEAR) - np.arange(YEAR)[:, None]) % YEAR


def temperature(site: Site) -> Floats:
    """The usual mean of each of the year's 36 dasarians, in °C."""
    latitude = site.latitude or 0
    year = _TROPICAL_MEAN - _COOLING_A_DEGREE * max(abs(latitude) - _TROPICS, 0) - _LAPSE * (site.elevation or 0)
    return year - _SWING_A_DEGREE * latitude * np.cos(2 * np.pi * (np.arange(YEAR) - _COLDEST) / YEAR)


def temperature_doubt(site: Site) -> tuple[float, float]:
    """How much colder and warmer the site may really be. With no elevation, it could be 2,000 m up."""
    return -_error(site) - 11 * (site.elevation is None), _error(site)


def extremes(site: Site, usual_rain: Floats, *, coastal: bool) -> tuple[Floats, Floats, Floats]:
    """The coldest and warmest means that each of the 36 dasarians may usually have, and a hot year's afternoons."""
    mean, month = temperature(site), _by_month(usual_rain)
    season_before = usual_rain[_EARLIER[1:10]].sum(axis=0) / 9
    top = fao56.sun(site.latitude or 0, (np.arange(YEAR) + 0.5) * 365 / YEAR)[0]
    parched = np.interp(top, (_LOW_SUN, _HIGH_SUN), (0, _PARCHED)) * np.exp(-(month + season_before) / _MONTH_RAIN)
    lingering = np.maximum(mean[_EARLIER[_LINGERS]] - mean, 0) * np.interp(abs(site.latitude or 0), _SUBTROPICS, (0, 1))
    warmest = (
        mean + lingering + _error(site) * (1 - month / _SOAKED).clip(0, 1) + parched * (_ON_A_COAST if coastal else 1)
    )
    afternoons = warmest + daily_range(usual_rain, site.elevation or 0, coastal=coastal) / 2
    return mean - _error(site), warmest, afternoons + _HOT_YEAR * abs(site.latitude or 0)


def _error(site: Site) -> float:
    return 2 + abs(site.latitude or 0) // 15


def _by_month(usual_rain: Floats) -> Floats:
    return (usual_rain[_EARLIER[1]] + usual_rain + usual_rain[_EARLIER[-1]]) / 3


def daily_range(usual_rain: Floats, elevation: float, *, coastal: bool) -> Floats:
    """°C, from the usual rain of the year's 36 dasarians. Cloud and moist land narrow it, the land for all the year."""
    month = _by_month(usual_rain)
    dryness = np.exp(-month / _MONTH_RAIN - usual_rain.mean() / _YEAR_RAIN) * (_ON_A_COAST if coastal else 1)
    wet = _WET_RANGE + _THIN_AIR * min(max(elevation, 0), 2000)
    return wet + (_DRY_RANGE - wet) * dryness
