"""Files of the known kinds as other stations and other hands write them."""

import numpy as np
import pytest

from dasarian.core.errors import InputError
from dasarian.reading import read
from tests.reading.helpers import bmkg_sheet, by_date, daily, days, notes, table, values_of

MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
DAYS = days("2023-01-01", 40)


def power(**parameters):
    """NASA POWER's monthly table of 2021, from each parameter's unit and value."""
    legend = "".join(f"{name}   MERRA-2 ({unit})\n" for name, (unit, _) in parameters.items() if unit)
    rows = [[name, 2021, *[value] * 13] for name, (_, value) in parameters.items()]
    return legend + table(["PARAMETER", "YEAR", *MONTHS, "ANN"], rows)


@pytest.mark.parametrize(
    "parameters",
    [
        {"PRECTOTCORR": ("mm/day", 5)},
        {"PRECTOTCORR": (None, 5)},
        {"PRECTOTCORR_SUM": ("mm/day", 155)},
        {"PRECTOTCORR": ("mm/day", 5.01), "PRECTOTCORR_SUM": ("mm", 155)},
    ],
)
def test_nasa_power_by_month(read_text, parameters):
    assert by_date(read_text(power(**parameters)))["2021-01-01"] == 155


@pytest.mark.parametrize(("names", "height"), [(["WS10M"], None), (["WS2M", "WS10M"], 2)])
def test_nasa_power_wind_keeps_its_height(read_text, names, height):
    reading = read_text(table(["YEAR", "DOY", *names], [[2023, day, *[3, 4][: len(names)]] for day in (1, 2)]))
    assert (values_of(reading, "wind_speed"), reading.sites["station"].wind_height) == ([3, 3], height)


def test_noaa_tenths_are_not_taken_for_metric(read_text):
    text = table(["STATION", "DATE", "PRCP", "TMAX"], [["X1", day, 7 * day.day, 300 + day.day] for day in DAYS])
    with pytest.raises(InputError) as caught:
        read_text(text, unit_system="metric")
    assert [question.suggestion for question in caught.value.questions] == ["0.1 mm", "0.1 °C"]


def test_a_mild_winter_in_fahrenheit_is_asked_about(read_text):
    with pytest.raises(InputError, match="Probably °F"):
        read_text(daily(Tmax=[48 + day % 12 for day in range(60)]))


def test_numeric_names_and_dates_stay_as_written(read_text):
    rows = [[site, f"2020.{month:02}", month] for site in ("007", "1.10", "1.1") for month in range(1, 13)]
    reading = read_text(table(["site", "date", "rain"], rows))
    assert list(reading.sites) == ["007", "1.10", "1.1"]
    assert by_date(reading, site="007")["2020-10-01"] == 10


def test_a_title_block_in_any_column_order(workbook):
    rows = bmkg_sheet([[f"{day:%d-%m-%Y}", 27, 80, 1] for day in DAYS])
    site = read([workbook("a.xlsx", {"a": [[*row, *[""] * (4 - len(row))][::-1] for row in rows]})]).sites
    assert [(one.name, one.latitude, one.elevation) for one in site.values()] == [("Stasiun Uji", -7.5, 590)]


def test_two_facts_on_a_title_line(read_text):
    site = read_text("Stasiun,:,Wates,Lintang,:,-7.5\n" + daily(rain=[1, 2])).sites["Wates"]
    assert site.latitude == -7.5


@pytest.mark.parametrize("head", ["Units: inches\nDate,Rain", "Date,Rain\nyyyy-mm-dd,in"])
def test_units_stated_beside_the_header(read_text, head):
    assert values_of(read_text(f"{head}\n2023-01-01,1\n2023-01-02,2\n")) == [25.4, 50.8]


def test_bmkg_under_full_names(read_text):
    header = ["Tanggal", "Suhu Rata-rata (°C)", "Curah Hujan (mm)"]
    assert values_of(read_text(table(header, zip(DAYS, [27, 28, 26], [None, 8888, 4], strict=False)))) == [0, 0, 4]


def test_blanks_of_a_rain_gauge_are_dry_only_on_request(read_text):
    text = table(["Year", "Month", *range(1, 32)], [[2023, 1, "-", 5, *["-"] * 29], [2023, 2]])
    assert values_of(read_text(text, variable="rain")) == [5]
    assert values_of(read_text(text, variable="rain", blank_rain="dry")) == [0, 5, *[0] * 29]


def test_yearly_tables_under_each_other(read_text):
    text = ""
    for year in (2019, 2020):
        rows = [[day, *[year - 2000] * 12] for day in range(1, 29)]
        text += f"Tahun {year}\n" + table(["Tanggal", *MONTHS], [*rows, ["Jumlah", *[2012] * 12]])
    found = by_date(read_text(text, variable="rain"))
    assert (found["2019-03-01"], found["2020-03-01"]) == (19, 20)


def test_summary_rows_and_columns_are_not_data(read_text):
    rows = [[label, *[9] * 12] for label in (2020, 2021, "Mean", "Max", "Min", "SD", "CV", "Median")]
    assert values_of(read_text(table(["Year", *MONTHS], rows), variable="rain")) == [9] * 24
    assert list(read_text(daily(Kediri=[1, 2], Wates=[3, 4], Total=[4, 6]), variable="rain").sites) == [
        "Kediri",
        "Wates",
    ]


def test_rows_that_run_from_october(read_text):
    text = table(["Year", *MONTHS[9:], *MONTHS[:9]], [["2018/19", *range(1, 13)]])
    found = by_date(read_text(text, variable="rain"))
    assert (found["2018-10-01"], found["2019-01-01"], len(found)) == (1, 4, 12)
    with pytest.raises(InputError, match="parts of two years"):
        read_text(text.replace("/19", ""), variable="rain")


@pytest.mark.parametrize(
    ("first", "names"),
    [
        ("Year", range(1, 25)),
        ("Year", range(1, 53)),
        ("Year", [f"{month} {half}" for month in MONTHS for half in ("I", "II")]),
        ("Date", range(24)),
    ],
    ids=["half-months", "weeks", "named half-months", "hours"],
)
def test_other_periods_are_not_taken_for_dasarians_or_sites(read_text, first, names):
    rows = [[key, *[1] * len(names)] for key in ((2020, 2021) if first == "Year" else DAYS)]
    with pytest.raises(InputError, match=r"no months|hours of the day"):
        read_text(table([first, *names], rows), variable="rain")


def test_date_spellings(read_text):
    assert list(by_date(read_text(table(["date", "rain"], [[f"{day:%d%m%Y}", 1] for day in DAYS])))) == [
        *map(str, DAYS)
    ]
    assert by_date(read_text("Month,Rain\nDec-99,1\nJan-00,2\n")) == {"1999-12-01": 1, "2000-01-01": 2}
    hours = by_date(read_text("Date,Rain\n2023-01-01 11:00 a. m.,1\n2023-01-01 12:00 p. m.,2\n"))
    assert hours == {"2023-01-01T11:00": 1, "2023-01-01T12:00": 2}
    with pytest.raises(InputError, match="have no year"):
        read_text(table(["date", "rain"], [[f"{day.day}-{day:%b}", 1] for day in DAYS]))


def test_a_running_total_is_not_summed(read_text):
    showers = np.tile([0] * 6 + [2, 5, 1] + [0] * 15, (5, 1))
    times = np.arange("2023-01-01", "2023-01-06", dtype="M8[h]").astype("M8[m]")
    assert sum(values_of(read_text(table(["time", "rain"], zip(times, showers.ravel(), strict=True))))) == 40
    running = read_text(table(["time", "rain"], zip(times, showers.cumsum(axis=1).ravel(), strict=True)))
    assert values_of(running) == showers.ravel().tolist()


def test_a_sunshine_recorder_that_reads_zero_for_a_year(read_text):
    reading = read_text(daily(sunshine=[5, *[0] * 120, 6, *[0] * 365, 7]))
    assert values_of(reading, "sunshine") == [5, *[0] * 120, 6, *[None] * 365, 7]
    assert [note.count for note in notes(reading, "impossible")] == [365]


@pytest.mark.parametrize(("degrees", "expected"), [("°C", 0.9), ("°F", 0.5)])
def test_degree_days_follow_the_thermometer(read_text, degrees, expected):
    header = ["Date & Time", f"Temp - {degrees}", "Wind Run", "Cool D-D"]
    reading = read_text(table(header, [[f"2023-01-01 {hour}:00", 40, 0, 0.9] for hour in (10, 11)]))
    assert values_of(reading, "cooling_degree_days") == [expected] * 2


@pytest.mark.parametrize(
    ("title", "names", "second"),
    [
        ("Tahun 2020", MONTHS, "2020-02-01"),
        ("Januari 2020", range(1, 32), "2020-01-02"),
        ("Januari 2020", [f"{day}.0" for day in range(1, 32)], "2020-01-02"),
        ("Mei 2020", ["Das I", "Das II", "Das III"], "2020-05-11"),
        ("2020", [f"{month} {third}" for month in MONTHS for third in ("I", "II", "III")], "2020-01-11"),
        ("", DAYS, "2023-01-02"),
        ("", [f"2020-{month:02}" for month in range(1, 13)], "2020-02-01"),
    ],
)
def test_a_row_a_site(read_text, title, names, second):
    rows = [[site, -7, 112, *range(first, first + len(names))] for site, first in (("A", 0), ("B", 50))]
    found = by_date(read_text(f"Curah Hujan {title}\n" + table(["Nama Pos", "Lat", "Lon", *names], rows)), site="B")
    assert (found[second], len(found)) == (51, len(names))


def test_the_variable_stands_above_the_years(read_text):
    text = "Bulan,Jumlah Curah Hujan (mm),\n" + table(["", 2019, 2020], [[month, 10, 20] for month in MONTHS])
    assert values_of(read_text(text)) == [10] * 12 + [20] * 12


@pytest.mark.parametrize(
    ("names", "keys", "sites"),
    [
        (["State", "District"], [["Punjab", "Moga"], ["Punjab", "Mansa"]], ["Moga", "Mansa"]),
        (["LAT", "LON"], [[-7.5, 112], [-8, 112]], ["7.5000S_112.0000E", "8.0000S_112.0000E"]),
    ],
)
def test_sites_without_a_site_column(read_text, names, keys, sites):
    reading = read_text(table([*names, "date", "rain"], [[*keys[n], day, n] for n in (0, 1) for day in DAYS]))
    assert [values_of(reading, site=site) for site in sites] == [[0] * 40, [1] * 40]


def test_a_station_that_moved_is_one_site(read_text):
    assert len(read_text(daily(lat=[-7.5, -7.6], lon=[112, 112], rain=[1, 2])).sites) == 1


def test_noaa_summary_of_the_day(read_text):
    reading = read_text(daily(DEWP=[68, 68], WDSP=[10, 999.9], MAX=[86, 95], PRCP=[99.99, 1]))
    found = [values_of(reading, name) for name in ("rain", "temperature_max", "wind_speed")]
    assert found == [[None, 25.4], [30, 35], [5.1444, None]]


def test_imd_station_tables(read_text):
    by_day = table(["INDEX", "YEAR", "MN", "DT", "MAX", "RF"], [[43128, 2020, 7, day, 31, day] for day in (1, 2)])
    by_month = table(["INDEX", "YEAR", "MN", *(f"DRF{d:02}" for d in range(1, 32))], [[43128, 2020, 7, 1, 2]])
    for text in (by_day, by_month):
        assert by_date(read_text(text), site="43128") == {"2020-07-01": 1, "2020-07-02": 2}


def test_a_month_of_sunshine_and_rain_days(read_text):
    reading = read_text("Year,Month,Rain (days),Rain (mm),Sunshine (hours)\n2023,1,9,90,186\n2023,2,8,80,196\n")
    assert (values_of(reading), values_of(reading, "sunshine")) == ([90, 80], [6, 7])


def test_a_davis_barometer_in_mm(read_text):
    text = table(["Date", "Time", "Out Hum", "Bar"], [["2023-01-01", f"{hour}:00", 80, 750] for hour in (1, 2)])
    assert values_of(read_text(text), "pressure") == pytest.approx([999.9] * 2, abs=0.05)


def test_an_ocean_index_stays_one_when_a_variable_is_named(read_text):
    assert list(read_text("Date, NINA34\n2023-01-01,-0.7\n2023-02-01,-0.4\n", variable="rain").indices) == ["nino34"]
    gauges = read_text(table(["date", "Dmitrovo", "Kediri"], [[day, 1, 2] for day in DAYS]), variable="rain")
    assert (list(gauges.sites), gauges.indices) == (["Dmitrovo", "Kediri"], {})


def test_a_short_table_above_a_fuller_one_is_not_taken_for_its_title(read_text):
    first = table(["date", "rain"], [[day, 5] for day in DAYS[:2]])
    second = table(["date", "rain", "temperature"], [[day, 1, 27] for day in DAYS[2:]])
    with pytest.raises(InputError, match="dated readings above"):
        read_text(f"{first}\n{second}")
