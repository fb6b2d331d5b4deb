"""Real files, against answers that were computed independently."""

import numpy as np
import pytest

from dasarian.core.steps import Step
from dasarian.quality.findings import UnsettledError
from dasarian.reading import ReadOptions, read
from tests.reading.helpers import by_date, notes, values_of

DASARIAN, MONTH = Step.DASARIAN, Step.MONTH
OPTIONS = {
    "bmkg/serang-dasarian-wide.csv": {"variable": "rain"},
    "stations/zambia-rain.xlsx": {"variable": "rain"},
    "stations/ghcn-oakland.csv": {"unit_system": "us"},
    "davis/thacher-2016.txt": {"unit_system": "us"},
    "davis/thacher-2020.txt": {"units": {"temperature": "F", "rain": "in", "wind_speed": "mph", "pressure": "inHg"}},
    "stations/inmet-petrolina-2015.csv": {"timezone": "-3"},
}
BATAM = "bmkg/batam-monthly-exports"


@pytest.fixture(scope="module")
def real(shared):
    known = {}

    def load(name):
        if name not in known:
            known[name] = read([shared / "data" / name], ReadOptions(**OPTIONS.get(name, {})))
        return known[name]

    return load


@pytest.mark.parametrize(
    ("name", "site", "variable", "step", "start", "expected"),
    [
        (BATAM, None, "rain", DASARIAN, "2009-01-01", [7.5, 3.8, 0.5]),
        (BATAM, None, "temperature", DASARIAN, "2009-01-01", [26.64, 26.58, 26.72]),
        ("bmkg/export-banten.xlsx", None, "rain", DASARIAN, "2023-09-01", [0, 28.9, 1.5]),
        ("bmkg/export-banten.xlsx", None, "temperature", DASARIAN, "2023-09-01", [28.63, 29.14, 29.33]),
        ("bmkg/export-2025-layout.xlsx", None, "rain", DASARIAN, "2024-01-01", [24.4, 131, 214.5]),
        ("bmkg/malang-2025.csv", None, "rain", DASARIAN, "2025-01-01", [100.7]),
        ("bmkg/south-sumatra.xlsx", None, "rain", DASARIAN, "1981-01-01", [131.1, 21.5, 100.9]),
        ("bmkg/west-nusa-tenggara.xlsx", None, "humidity", None, "2020-12-23", [None]),
        ("bmkg/serang-dasarian-wide.csv", None, "rain", None, "1995-01-01", [34, 240, 119]),
        ("india/subdivisions-1901-2015.csv", "PUNJAB", "rain", None, "2015-07-01", [130.2]),
        ("india/north-west-standin.csv", None, "rain", None, "1901-01-01", [52]),
        ("stations/zambia-rain.xlsx", "CHIPATA MET", "rain", DASARIAN, "1945-11-01", [30.1, 3.6, 52.1]),
        ("stations/nasa-power.csv", None, "rain", MONTH, "2013-07-01", [510.12]),
        ("stations/ghcn-oakland.csv", None, "rain", MONTH, "1960-01-01", [86.87]),
        ("stations/ghcn-oakland.csv", None, "temperature_max", MONTH, "1960-01-01", [12.97]),
        ("stations/chirps-rwanda-dekads.csv", "1011450", "rain", None, "2019-01-01", [30.17]),
        ("stations/inmet-petrolina-2015.csv", None, "temperature", None, "2014-12-31T21:00", [28.3]),
        ("stations/inmet-petrolina-2015.csv", None, "humidity", None, "2014-12-31T21:00", [49]),
    ],
)
def test_values(real, name, site, variable, step, start, expected):
    found = [value for date, value in by_date(real(name), variable, step, site).items() if date >= start]
    assert found[: len(expected)] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("name", "sites", "periods"),
    [
        (BATAM, 1, 5630),
        ("india/subdivisions-1901-2015.csv", 36, 1380),
        ("warangal/godishala-2021.csv", 1, 8760),
        ("stations/patancheru.csv", 1, 14853),
        ("stations/chirps-rwanda-dekads.csv", 31, 178),
        ("stations/inmet-petrolina-2015.csv", 1, 8760),
        ("grids/bali-monthly-rain.nc", pytest.approx(0.38 * 24 * 35, abs=5), 804),
    ],
)
def test_sizes(real, name, sites, periods):
    assert (len(real(name).sites), real(name).report.series[0].periods) == (sites, periods)


@pytest.mark.parametrize(
    ("name", "rows", "total"),
    [
        ("dayun-weatherlink-com.csv", 5883, 448.2),
        ("thacher-2016.txt", 15085, 103.6),
        ("thacher-2020.txt", 2891, 54.1),
        ("castor-downld08.txt", 352, 4.0),
    ],
)
def test_davis_logs(real, name, rows, total):
    (records,) = real(f"davis/{name}").records
    assert (len(records.times), round(np.nansum(records.columns["rain"]), 1)) == (rows, total)
    assert records.columns.keys() >= {
        "temperature_min",
        "dew_point",
        "wind_chill",
        "heat_index",
        "pressure",
        "rain_rate",
    }


@pytest.mark.parametrize("name", OPTIONS)
def test_what_is_not_stated_is_asked(shared, name):
    with pytest.raises(UnsettledError):
        read([shared / "data" / name])


def test_totals(real):
    cilacap = [value for value in values_of(real("bmkg/cilacap.xlsx"), step=DASARIAN) if value is not None]
    assert (len(cilacap), np.mean(cilacap)) == pytest.approx((341, 85), abs=1)
    assert sum(values_of(real("stations/patancheru.csv"), step=MONTH)[:12]) == pytest.approx(1207.2)


def test_findings(real):
    (span,) = notes(real(BATAM), "implausible")
    assert (span.variable, span.start[:4], span.end[:4]) == ("rain", "2012", "2013")
    assert ("sunshine", "2015") in [(note.variable, note.start[:4]) for note in notes(real(BATAM), "level_step")]
    assert notes(real("bmkg/rain-posts-dasarian-long.csv"), "coordinates")[0].count == 101
    assert notes(real("warangal/godishala-2021.csv"), "impossible")[0].count == 6
    assert real("bmkg/south-sumatra.xlsx").report.questions[0].key == "kecepatan_angin#1"


def test_no_other_station_has_an_implausible_span(real, shared):
    names = [path.relative_to(shared / "data").as_posix() for path in sorted(shared.glob("data/*/*.*"))]
    others = ("crops/", "forecasts/", "indices/")
    readings = [real(name) for name in names if "sites" not in name and not name.startswith(others)]
    assert sum(len(reading.sites) for reading in readings) > 400
    assert [note for reading in readings for note in notes(reading, "implausible")] == []
