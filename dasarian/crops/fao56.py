"""The formulas of FAO Irrigation and Drainage Paper 56 for reference evapotranspiration, on numbers or arrays.

Temperature is in °C, vapour pressure in kPa, radiation in MJ/m² a day, height in m and ET0 in mm a day.
"""

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.sun import sun as sun

Amount = Floats | float


def saturation_pressure(temperature: Amount) -> Floats:
    return 0.6108 * np.exp(17.27 * np.asarray(temperature) / (temperature + 237.3))


def wind_at_two_metres(speed: Amount, height: float) -> Amount:
    return speed if height == 2 else speed * float(4.87 / np.log(67.8 * height - 5.42))


def radiation_from_sunshine(hours: Amount, daylight: Amount, extraterrestrial: Amount) -> Floats:
    return (0.25 + 0.5 * np.minimum(hours / np.maximum(daylight, 1e-6), 1)) * extraterrestrial


def radiation_from_range(low: Amount, high: Amount, extraterrestrial: Amount, *, coastal: bool = False) -> Floats:
    return (0.19 if coastal else 0.16) * np.sqrt(np.maximum(high - low, 0)) * extraterrestrial


def net_radiation(
    low: Amount, high: Amount, vapour: Amount, solar: Amount, extraterrestrial: Amount, elevation: float
) -> Floats:
    clear_sky = np.maximum((0.75 + 2e-5 * elevation) * extraterrestrial, 1e-6)
    emitted = 4.903e-9 / 2 * (np.square(np.square(high + 273.16)) + np.square(np.square(low + 273.16)))
    cloud = 1.35 * np.clip(solar / clear_sky, 0.3, 1) - 0.35
    return 0.77 * solar - emitted * (0.34 - 0.14 * np.sqrt(vapour)) * cloud


def penman_monteith(
    low: Amount, high: Amount, vapour: Amount, wind: Amount, net: Amount, elevation: float, soil_heat: float = 0
) -> Floats:
    """`wind` is in m/s at 2 m and `net` is the net radiation. The soil's heat flux is 0 over a day or a dasarian."""
    mean = (low + high) / 2
    slope = 4098 * saturation_pressure(mean) / (mean + 237.3) ** 2
    psychrometric = 0.000665 * 101.3 * ((293 - 0.0065 * elevation) / 293) ** 5.26
    deficit = np.maximum((saturation_pressure(low) + saturation_pressure(high)) / 2 - vapour, 0)
    drying = psychrometric * 900 / (mean + 273) * wind * deficit
    return np.maximum((0.408 * slope * (net - soil_heat) + drying) / (slope + psychrometric * (1 + 0.34 * wind)), 0)


def hargreaves(low: Amount, high: Amount, extraterrestrial: Amount) -> Floats:
    warmth = np.maximum((low + high) / 2 + 17.8, 0)
    return 0.0023 * warmth * np.sqrt(np.maximum(high - low, 0)) * 0.408 * extraterrestrial
