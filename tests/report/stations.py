"""Made-up stations whose seasons are known by construction."""

import csv
import io
from datetime import date

import numpy as np

HOSTILE_NAMES = [
    "=1+1",
    "@SUM(A1)",
    "<script>window.ran=1</script>",
    '"><img src=x onerror="window.ran=1">',
    "<r><t>rich</t></r>",
    'a "b"/../c\\d\r\nSet-Cookie: x=1',
    "Ñusa 東 {site}",
]
WET_MONTHS = (11, 12, 1, 2, 3, 4)


def dasarians(years=12):
    """Up to the end of last year, so that the data are never a whole year old."""
    now = date.today().year
    return [date(year, month, day) for year in range(now - years, now) for month in range(1, 13) for day in (1, 11, 21)]


def weather(dates):
    """Wet from November to April, with 120 to 200 mm a dasarian, and nearly dry in the other months."""
    noise, wet = np.random.default_rng(1), np.array([each.month in WET_MONTHS for each in dates])
    return {
        "rain": np.where(wet, noise.uniform(120, 200, len(dates)), noise.uniform(1, 12, len(dates))).round(1).tolist(),
        "temperature_min": noise.normal(22, 0.5, len(dates)).round(1).tolist(),
        "temperature_max": noise.normal(31, 0.5, len(dates)).round(1).tolist(),
    }


def body(site="farm", variables=("rain", "temperature_min", "temperature_max")):
    dates = dasarians()
    values = weather(dates)
    series = [{"site": site, "variable": name, "start": str(dates[0]), "values": values[name]} for name in variables]
    return {"series": series, "sites": [{"name": site, "latitude": -8}]}


def station_csv(site="farm", *, latitude=-8):
    dates, text = dasarians(), io.StringIO()
    values, place = weather(dates), {} if latitude is None else {"latitude": latitude}
    writer = csv.writer(text)
    writer.writerow(["site", *place, "date", *values])
    writer.writerows([site, *place.values(), *row] for row in zip(dates, *values.values(), strict=True))
    return text.getvalue()
