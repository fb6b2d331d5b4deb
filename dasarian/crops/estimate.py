"""Rough temperature and ET0 for a gauge that has only rain, from where it stands and when it is wet."""

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.series import Site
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


def temperature(site: Site) -> Floats:
    """The usual mean of each of the year's 36 dasarians, in °C."""
    latitude = site.latitude or 0
    year = _TROPICAL_MEAN - _COOLING_A_DEGREE * max(abs(latitude) - _TROPICS, 0) - _LAPSE * (site.elevation or 0)
    return year - _SWING_A_DEGREE * latitude * np.cos(2 * np.pi * (np.arange(YEAR) - _COLDEST) / YEAR)


def temperature_doubt(site: Site) -> tuple[float, float]:
    """How much colder and warmer the site may really be. With no elevation, it could be 2,000 m up."""
    either_way = 2 + abs(site.latitude or 0) // 15
    return -either_way - 11 * (site.elevation is None), either_way


def daily_range(usual_rain: Floats, elevation: float, *, coastal: bool) -> Floats:
    """°C, from the usual rain of the year's 36 dasarians. Cloud and moist land narrow it, the land for all the year."""
    month = (np.roll(usual_rain, 1) + usual_rain + np.roll(usual_rain, -1)) / 3
    dryness = np.exp(-month / _MONTH_RAIN - usual_rain.mean() / _YEAR_RAIN) * (_ON_A_COAST if coastal else 1)
    wet = _WET_RANGE + _THIN_AIR * min(max(elevation, 0), 2000)
    return wet + (_DRY_RANGE - wet) * dryness
