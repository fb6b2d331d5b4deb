"""The units that a logger's own readings prove."""

import numpy as np

from dasarian.core.arrays import Floats
from dasarian.core.variables import VARIABLES, Unit
from dasarian.reading.layout.blocks import Block
from dasarian.reading.sources import Source


def proven_unit(block: Block, blocks: list[Block], source: Source) -> Unit | None:
    if not source.resolution:
        return None
    variable = VARIABLES[block.variable]
    columns = {other.variable: other.values for other in blocks}
    if variable.unit == "°C":
        return variable.units[0] if _dew_point_fits_celsius(columns) else None
    if variable.unit == "hPa":
        # The barometer is reduced to sea level, so its usual reading shows the unit.
        usual = np.nanmedian(block.values)
        return variable.units[0] if usual > 850 else variable.unit_named("mmHg") if 730 < usual < 790 else None
    if variable.unit in ("mm", "mm/h"):
        # The gauge counts in steps of 0.2 mm or 0.01 in, so a log with no reading under 0.2 is in mm.
        wet = columns.get("rain", np.empty(0))
        tips = wet[wet > 0]
        return variable.units[0] if len(tips) and tips.min() >= source.resolution["mm"] else None
    if variable.unit == "m/s":
        speeds = np.concatenate([columns.get(name, []) for name in ("wind_speed", "wind_gust")])
        speeds = np.unique(speeds[(speeds > 0) & (speeds < 500)])
        for unit in variable.units[:2]:
            tick = source.resolution["m/s"] / unit.scale
            if len(speeds) > 3 and abs(speeds - tick * np.rint(speeds / tick)).max() < 0.06:
                return unit
    return None


def _dew_point_fits_celsius(columns: dict[str, Floats]) -> bool:
    """Magnus's formula links temperature, humidity and dew point in °C, and fails in °F."""
    if not {"temperature", "humidity", "dew_point"} <= columns.keys():
        return False
    air, humidity, dew = columns["temperature"], columns["humidity"], columns["dew_point"]
    usable = (humidity > 5) & (humidity < 97) & (abs(air) < 150) & (abs(dew) < 150)
    if not usable.any():
        return False
    air, humidity, dew = air[usable], humidity[usable], dew[usable]
    gamma = np.log(humidity / 100) + 17.62 * air / (243.12 + air)
    expected = 243.12 * gamma / (17.62 - gamma)
    return bool(abs(np.median((air - dew) / (air - expected)) - 1) < 0.15 and air.max() < 55)
