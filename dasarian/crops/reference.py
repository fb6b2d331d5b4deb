"""Reference evapotranspiration from the variables that a site has, with what had to be assumed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.core.variables import EXTREMES
from dasarian.crops import estimate, fao56
from dasarian.crops.conditions import Conditions, Et0Method

STANDARD_WIND_HEIGHT = 10.0  # m
USUAL_WIND = 2.0
_MOISTURE = (("dew_point",), ("humidity_max", "humidity_min"), ("humidity",))
MJ_A_DAY_PER_WATT = 0.0864


@dataclass(frozen=True)
class Method:
    """`inputs` are the variables that it reads. `given` are the user's own 12 months, in mm a day."""

    name: Et0Method | Literal["given", "estimated"]
    inputs: tuple[str, ...] = ()
    assumed: tuple[Message, ...] = ()
    given: Sequence[float] = ()


def method_for(site: Site, variables: set[str], conditions: Conditions) -> Method:
    """The best that these variables allow, in FAO-56's order. With too few, an estimate."""
    extremes = variables.issuperset(EXTREMES)
    radiation = next((name for name in ("solar_radiation", "sunshine") if name in variables), None)
    moisture = next((names for names in _MOISTURE if variables.issuperset(names)), ())
    if not extremes and conditions.et0_method == "hargreaves":
        raise CannotFitError("et0.needs_extremes", "et0", extra={"missing": list(EXTREMES)}, site=site.name)
    if site.latitude is None:
        raise CannotFitError("et0.needs_latitude", "sites", extra={"missing": ["latitude"]}, site=site.name)
    if conditions.et0_method == "hargreaves":
        return Method("hargreaves", EXTREMES)
    at_sea_level = [Message("et0.sea_level")] * (site.elevation is None)
    if not extremes and "temperature" not in variables:
        return Method("estimated", (), (Message("et0.from_coordinates"), *at_sea_level))
    if not extremes and not (radiation and moisture):
        return Method("estimated", ("temperature",), (Message("et0.from_temperature"),))
    wind = "wind_speed" if "wind_speed" in variables else None
    assumed = (
        not extremes and Message("et0.mean_temperature"),
        not radiation and Message("et0.radiation_from_range", place="coast" if conditions.coastal else "inland"),
        not moisture and Message("et0.dew_point_at_minimum"),
        Message("et0.wind_height", height=_wind_height(site, conditions))
        if wind
        else Message("et0.usual_wind", speed=USUAL_WIND),
        *at_sea_level,
    )
    inputs = (*(EXTREMES if extremes else ["temperature"]), *filter(None, (radiation, *moisture, wind)))
    return Method("penman_monteith", inputs, tuple(each for each in assumed if each))


def _wind_height(site: Site, conditions: Conditions) -> float:
    return conditions.wind_height or site.wind_height or STANDARD_WIND_HEIGHT


def reference_et(
    method: Method,
    site: Site,
    dasarians: Ints,
    weather: Mapping[str, Floats],
    conditions: Conditions,
    usual_rain: Floats | None = None,
) -> Floats:
    """(dasarian, path) ET0 in mm a day, from the method's inputs in that shape. Given values are one path.

    An estimate also needs the `usual_rain` of the year's 36 dasarians.
    """
    if method.name == "given":
        return np.array(method.given, dtype=float)[dasarians // 3 % 12, None]
    starts = periods.starts_of(Step.DASARIAN, dasarians)
    day = (starts - starts.astype("datetime64[Y]")) / np.timedelta64(1, "D")
    middle = day + (periods.days_in(Step.DASARIAN, dasarians) + 1) / 2
    if method.name == "estimated" and usual_rain is not None:
        places = dasarians % len(usual_rain)
        mean = weather.get("temperature", estimate.temperature(site)[places, None])
        half = (
            estimate.daily_range(usual_rain, site.elevation or 0, coastal=conditions.coastal)[places, None].astype(
                mean.dtype
            )
            / 2
        )
        weather = dict(zip(EXTREMES, (mean - half, mean + half), strict=True))
    return et0_on(middle, method, site, weather, conditions)


def solar_radiation(weather: Mapping[str, Floats], top: Floats, daylight: Floats, *, coastal: bool) -> Floats:
    """MJ/m² a day, from the best that `weather` has. `top` and `daylight` are those of `fao56.sun`."""
    if "solar_radiation" in weather:
        return weather["solar_radiation"] * MJ_A_DAY_PER_WATT
    if "sunshine" in weather:
        return fao56.radiation_from_sunshine(weather["sunshine"], daylight, top)
    low, high = (weather[name] for name in EXTREMES)
    return fao56.radiation_from_range(low, high, top, coastal=coastal)


def et0_on(days: Floats, method: Method, site: Site, weather: Mapping[str, Floats], conditions: Conditions) -> Floats:
    """The same for rows that stand on these days of the year."""
    low, high = (weather[name if name in weather else "temperature"] for name in EXTREMES)
    top, daylight = (each.astype(low.dtype)[:, None] for each in fao56.sun(site.latitude or 0, days))
    if method.name != "penman_monteith":
        return fao56.hargreaves(low, high, top)
    solar = solar_radiation(weather, top, daylight, coastal=conditions.coastal)
    vapour: Floats
    if "humidity_max" in weather:  # FAO-56's equation 17
        vapour = fao56.saturation_pressure(low) * weather["humidity_max"] / 200
        vapour += fao56.saturation_pressure(high) * weather["humidity_min"] / 200
    elif "humidity" in weather:
        vapour = (fao56.saturation_pressure(low) + fao56.saturation_pressure(high)) * weather["humidity"] / 200
    else:
        vapour = fao56.saturation_pressure(weather.get("dew_point", low))
    wind: fao56.Amount = USUAL_WIND
    if "wind_speed" in weather:
        wind = fao56.wind_at_two_metres(weather["wind_speed"], _wind_height(site, conditions))
    elevation = site.elevation or 0
    net = fao56.net_radiation(low, high, vapour, solar, top, elevation)
    return fao56.penman_monteith(low, high, vapour, wind, net, elevation)
