"""Made-up files for the page to read."""

import math
from datetime import date, datetime, timedelta

from tests.report.stations import dasarians, weather

YEAR = date.today().year


def logger_csv(days=40, minutes=60):
    """From 1 March 2025. On every third day it rains at an hour of its own, which is then cool and humid."""
    lines = ["time,temperature,humidity,rain"]
    for minute in range(0, days * 24 * 60, minutes):
        hour = minute // 60
        wet = hour // 24 % 3 == 0 and abs(hour % 24 - hour // 24 * 5 % 24) < 2
        warmth = 4 * math.sin((hour % 24 - 8) * math.pi / 12) + math.sin(hour * hour) - 4 * wet
        humidity = 72 - 2 * warmth + 2 * math.cos(hour * hour)
        time = datetime(2025, 3, 1) + timedelta(minutes=minute)
        lines.append(f"{time:%Y-%m-%d %H:%M},{27 + warmth:.1f},{humidity:.0f},{3 * wet}")
    return "\n".join(lines)


def rain_csv(*names, change=lambda day, rain: rain):
    """Twelve years of dasarians, with the same rain in each column but for its scale."""
    dates = dasarians()
    rows = zip(dates, weather(dates)["rain"], strict=True)
    lines = (
        ",".join([str(day), *(f"{change(day, rain) * (1 + place / 10):.1f}" for place in range(len(names)))])
        for day, rain in rows
    )
    return "\n".join([",".join(["date", *names]), *lines])


def chances_csv(site):
    """A centre's calibrated word that January to March 2026 will very likely be dry."""
    rows = (f"bmkg,2025-12-15,{site},rain,2026-01-01,2026-03-31,{third},{chance}" for third, chance in _DRY.items())
    return "\n".join(["source,issued,site,variable,start,end,member,value", *rows])


_DRY = {"below": 0.85, "normal": 0.1, "above": 0.05}
