"""A sound station table in each layout and of each kind of source, long enough for the checks of a whole record."""

from datetime import date, datetime, timedelta
from math import cos, tau
from random import Random

_chance = Random(1)
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
YEARS = range(2016, 2024)
DAYS = [date(2023, 1, 1) + timedelta(n) for n in range(70)]
HOURS = [datetime(2024, 2, 25) + timedelta(hours=n) for n in range(200)]
GAUGES = {"Aba": (-7.5, 112.2), "Biru": (-7.6, 112.2), "Candi": (-7.5, 112.3), "Duri": (-7.6, 112.3)}


def day():
    return round(_chance.expovariate(0.1), 1) if _chance.random() < 0.5 else 0


def total(month, days=30):
    return round(days * (6 + 5 * cos(tau * month / 12)) * _chance.uniform(0.6, 1.4))


def near(usual):
    return round(_chance.gauss(usual, 1), 1)


def _lines(*rows, mark=","):
    return "".join(mark.join(map(str, row)) + "\n" for row in rows)


def _table(head, rows, mark=","):
    return head + "\n" + _lines(*rows, mark=mark)


def _spaced(head, rows):
    return head + "\n" + _lines(*([f"{cell!s:>8}" for cell in row] for row in rows), mark="")


def _running():
    so_far = 0
    for each in DAYS:
        yield each, round(so_far := day() + so_far * (each.day > 1), 1)


def _network():
    for each in (date(2022, 12, 1) + timedelta(n) for n in range(150)):
        rain = day()
        yield from ((name, each, round(rain * _chance.uniform(0.5, 1.5), 1), *at) for name, at in GAUGES.items())


_MONTHLY = [(year, month) for year in YEARS for month in range(1, 13)]
_THIRTY_ONE = ",".join(map(str, range(1, 32)))
_BMKG = "ID WMO;: 96001\nNama Stasiun;: Uji\nLintang;: 7°30' LS\nBujur;: 112,25\nElevasi;: 590 m\n\n"
_BMKG += "Tanggal;Tn;Tx;RH_avg;RR;ss"
_DAVIS = "\t\tTemp\tOut\tDew\tWind\tHi\t\t\nDate\tTime\tOut\tHum\tPt.\tSpeed\tSpeed\tBar\tRain"
_DSSAT = "*WEATHER DATA : Uji\n\n@ INSI      LAT     LONG  ELEV WNDHT\n  UJIA   -7.500  112.250   590   2.0\n"
_METEO = "latitude,longitude,elevation,utc_offset_seconds\n-7.5,112.2,90,25200\n\n"
RAIN = {"variable": "rain"}
# By name: the text, and the options that it needs.
LAYOUTS = {
    "tidy": (
        _table(
            "site,variable,date,value,unit",
            [("a", name, f"{y}-{m:02}", value, unit) for y, m in _MONTHLY
             for name, value, unit in (("rain", total(m), "mm"), ("temperature", near(26), "°C"))],
        ),
        {},
    ),
    "variables": (
        _table(
            "Date,Rain (mm),Tmax (C),Tmin,RH,Wind Speed - m/s,Sunshine,Solar Rad,Lat,Lon",
            [(each, day(), near(31), near(22), near(80), near(4), near(6), near(200), -7.5, 112) for each in DAYS],
        ),
        {},
    ),
    "sites": (_table("date,Kediri,Blitar,Mean", [(f"{each:%d/%m/%Y}", day(), day(), day()) for each in DAYS]), RAIN),
    "network": (_table("station,date,rain,latitude,longitude", _network()), {}),
    "districts": (_table("district,date,rain", [(name, each, day()) for name in "ab" for each in DAYS[:20]]), {}),
    "running total": (_table("date,rain", _running()), {}),
    "parts": (
        _table(
            "Tahun,Bulan,Dasarian,Curah Hujan",
            [(y, MONTHS[m - 1], third, total(m, 10)) for y, m in _MONTHLY for third in ("I", "II", "III")],
        ),
        {},
    ),
    "years": (
        _table(f"Monthly rainfall (mm)\nYear,{','.join(MONTHS)}", [(y, *map(total, range(12))) for y in YEARS]), {}
    ),
    "seasons": (
        _table(
            "Year," + ",".join(MONTHS[9:] + MONTHS[:9]),
            [(f"{y}/{y % 100 + 1}", *map(total, range(9, 21))) for y in YEARS],
        ),
        RAIN,
    ),
    "dasarians": (
        _table(
            "Tahun," + ",,,".join(MONTHS) + ",,\n" + ",I,II,III" * 12,
            [(y, *(total(n // 3, 10) for n in range(36))) for y in YEARS[:3]],
        ),
        RAIN,
    ),
    "months": (_table(f"Year,Month,{_THIRTY_ONE}", [(2023, m, *(day() for _ in range(31))) for m in (1, 2, 3)]), RAIN),
    "dates across": (_lines(["Station", *DAYS[:12]], *([name, *(day() for _ in range(12))] for name in GAUGES)), RAIN),
    "days across": (
        _table(f"Hujan bulan Mei 2020\nPos,{_THIRTY_ONE}", [(name, *(day() for _ in range(31))) for name in "ab"]),
        {},
    ),
    "a table a year": (
        "".join(
            _table(f"Tahun {y}\nTanggal,{','.join(MONTHS)}", [(d, *(day() for _ in MONTHS)) for d in range(1, 32)])
            for y in (2020, 2021)
        ),
        RAIN,
    ),
    "hours": (
        _table("time,rain,temperature", [(f"{h:%FT%R}+07:00", day(), near(26 - 4 * cos(h.hour / 4))) for h in HOURS]),
        {},
    ),
    "BMKG": (
        _table(
            _BMKG, [(f"{each:%d-%m-%Y}", near(22), near(31), near(80), day() or "", near(6)) for each in DAYS], ";"
        ).replace(".", ",") + "\nKeterangan :\n8888: data tidak terukur\nRR: Curah hujan (mm)\n",
        {},
    ),
    "an outage": (
        _table("Tanggal,RH_avg,RR", [(d, near(85), "" if 20 < n < 60 else day()) for n, d in enumerate(DAYS)]), {}
    ),
    "Davis": (
        _table(
            _DAVIS,
            [(f"{h:%m/%d/%y}", f"{h:%I}:{minute} {h:%p}", near(26), 80, near(22), n % 5 * 0.45, 2.7, near(1010), n % 2)
             for n, h in enumerate(HOURS[:40]) for minute in ("00", "30")],
            "\t",
        ),
        {"unit_system": "metric"},
    ),
    "POWER": (_spaced("    YEAR     DOY PRECTOT    WS2M", [(2024, n, day(), near(3)) for n in range(1, 40)]), {}),
    "GHCN": (
        _table("STATION,NAME,DATE,PRCP,PRCP_ATTRIBUTES,TMAX", [("X1", "A", d, day(), '",,7"', near(31)) for d in DAYS]),
        {"unit_system": "metric"},
    ),
    "ANA": (
        _table(
            "EstacaoCodigo;NivelConsistencia;Data;"
            + ";".join(f"Chuva{d:02}{flag}" for flag in ("", "Status") for d in range(1, 32)),
            [(7, level, f"01/0{m}/2023", *(day() for _ in range(31)), *[1] * 31) for m in (1, 3) for level in (1, 2)],
            ";",
        ),
        {},
    ),
    "Open-Meteo": (_table(_METEO + "time,precipitation_sum (mm),rain_sum (mm)", [(d, day(), 0) for d in DAYS]), {}),
    "DSSAT": (
        _spaced(_DSSAT + "@   DATE    SRAD    TMAX    RAIN", [(98001 + n, 18, near(31), day()) for n in range(30)]),
        {},
    ),
    "indices": (_table("date,nino34,dmi", [(f"{y}-{m:02}", near(0) / 2, near(0) / 4) for y, m in _MONTHLY[:30]]), {}),
}  # fmt: skip
SITES = _table("site,station id,Lintang Selatan,lon,elevation (ft),district", [("a", 7, 7.5, 112.2, 90, "x")])
