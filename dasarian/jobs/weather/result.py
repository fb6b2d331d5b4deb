"""Each site's days, in the terms that crop models use."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Literal

import numpy as np

from dasarian.core.messages import Message
from dasarian.core.parts import Hidden, NumberRows, Text, hidden, part
from dasarian.core.series import Site
from dasarian.jobs.daily.tables import DATE, as_written, dates_from
from dasarian.jobs.result import About
from dasarian.jobs.table import SITE, Column, Row, Table
from dasarian.jobs.weather.request import CropModel

NAMES = ("rain", "temperature_min", "temperature_max", "radiation", "et0", "humidity", "wind_speed")


@part
class SiteWeather:
    site: str
    start: str
    """The first day. Those before the result's `start` are observed."""
    radiation_from: Literal["solar_radiation", "sunshine", "temperature_range"]
    mean_temperature: float
    """The mean of the coming twelve monthly means, in °C: DSSAT's TAV and APSIM's tav."""
    temperature_amplitude: float
    """The warmest month less the coolest: AMP and amp."""
    notes: Sequence[Text]
    """What is estimated or made up. The files say the same."""
    days: dict[str, NumberRows]
    """One row a path. `rain` and `et0` are in mm, `temperature_min` and `temperature_max` in °C and `radiation` in
    MJ/m². `humidity` in % and `wind_speed` in m/s are there if the site has them."""
    _place: Hidden[Site] = hidden()

    @property
    def place(self) -> Site:
        return self._place


@part
class WeatherResult(About):
    crop_model: CropModel
    sites: Sequence[SiteWeather]

    def tables(self) -> Mapping[str, Table]:
        columns = [SITE, Column("path", "count", Message("weather.path")), DATE]
        columns += [Column(name, title=Message(f"weather.{name}")) for name in NAMES]
        return {"daily": Table(columns, self._rows(), ["site", "path", "date"])}

    def _rows(self) -> Iterator[Row]:
        for each in self.sites:
            paths, count = np.shape(each.days["rain"])
            dates = dates_from(each.start, count)
            for path in range(paths):
                values = (as_written(each.days[n][path]).tolist() if n in each.days else repeat(None) for n in NAMES)
                yield from zip(repeat(each.site), repeat(path + 1), dates, *values, strict=False)
