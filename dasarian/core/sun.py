"""The sun at the top of the atmosphere, after FAO Irrigation and Drainage Paper 56, equations 21 to 25 and 34."""

import numpy as np

from dasarian.core.arrays import Floats, Times


def sun(latitude: float, day_of_year: Floats | float) -> tuple[Floats, Floats]:
    """Extraterrestrial radiation in MJ/m² a day, and hours of daylight. `latitude` is in degrees north."""
    phi, angle = np.radians(latitude), 2 * np.pi * np.asarray(day_of_year) / 365
    declination = 0.409 * np.sin(angle - 1.39)
    sunset = np.arccos(np.clip(-np.tan(phi) * np.tan(declination), -1, 1))
    height = sunset * np.sin(phi) * np.sin(declination) + np.cos(phi) * np.cos(declination) * np.sin(sunset)
    return 1440 / np.pi * 0.0820 * (1 + 0.033 * np.cos(angle)) * height, 24 * sunset / np.pi


def sun_on(latitude: float, times: Times) -> tuple[Floats, Floats]:
    """The same on each time's day, to within a day."""
    energy, daylight = sun(latitude, np.arange(1.0, 367.0))
    days = (times.astype("datetime64[D]").astype(np.int64) % 365.2425).astype(np.int64)
    return energy[days], daylight[days]
