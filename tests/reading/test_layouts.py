"""A known series, written in each layout and in each way of saving, reads back the same."""

import calendar
import random
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dasarian.core.series import Site
from dasarian.core.steps import Step
from dasarian.reading import ReadOptions, read
from dasarian.reading.tidy import tidy_text
from tests.reading.helpers import bmkg_sheet, by_date, daily, days, notes, table, values_of

MONTHS = list(calendar.month_abbr)[1:]
BULAN = [
    "Januari",
    "Februari",
    "Maret",
    "April",
    "Mei",
    "Juni",
    "Juli",
    "Agustus",
    "September",
    "Oktober",
    "Nop",
    "Des",
]
THIRDS = ["I", "II", "III"]


def across(rain, row_of, cells_of):
    return [[*key, *(rain.get(day) for day in cells_of(*key))] for key in dict.fromkeys(map(row_of, rain))]


def existing(year, month, day):
    return date(year, month, day) if day <= calendar.monthrange(year, month)[1] else None


def dasarians(year):
    return [date(year, month, day) for month in range(1, 13) for day in (1, 11, 21)]


ANY_STEP = {
    "tidy": lambda rain: [["site", "variable", "date", "value"], *(["a", "rain", d, v] for d, v in rain.items())],
    "a column a variable": lambda rain: [["Date", "Rainfall (mm)"], *rain.items()],
    "a column a site": lambda rain: [["date", "a", "b"], *([d, v, 1] for d, v in rain.items())],
}
BY_DAY = {
    "year, month, day": lambda rain: [
        ["YEAR", "MO", "DY", "rain"],
        *([*d.timetuple()[:3], v] for d, v in rain.items()),
    ],
    "day of year": lambda rain: [["YEAR", "DOY", "rain"], *([d.year, f"{d:%j}", v] for d, v in rain.items())],
    "day columns": lambda rain: [
        ["Year", "Month", *range(1, 32)],
        *across(rain, lambda d: (d.year, d.month), lambda y, m: [existing(y, m, day) for day in range(1, 32)]),
    ],
    "a row a day, month columns": lambda rain: [
        ["Tahun", "Tanggal", *BULAN],
        *across(rain, lambda d: (d.year, d.day), lambda y, day: [existing(y, m, day) for m in range(1, 13)]),
    ],
}
BY_DASARIAN = {
    "dasarian of the month": lambda rain: [
        ["Tahun", "Bulan", "Dasarian", "Curah Hujan"],
        *([d.year, BULAN[d.month - 1], THIRDS[d.day // 10], v] for d, v in rain.items()),
    ],
    "dasarian of the year": lambda rain: [
        ["year", "dekad", "rain"],
        *([d.year, 3 * d.month - 2 + d.day // 10, v] for d, v in rain.items()),
    ],
    "dasarian columns": lambda rain: [
        ["Tahun", *(f"D{n:02}" for n in range(1, 37))],
        *across(rain, lambda d: (d.year,), dasarians),
    ],
    "months above dasarians": lambda rain: [
        ["Year", *(name for month in MONTHS for name in (month, "", ""))],
        ["", *THIRDS * 12],
        *across(rain, lambda d: (d.year,), dasarians),
    ],
}
BY_MONTH = {
    "month columns": lambda rain: [["YEAR", *MONTHS], *across(rain, lambda d: (d.year,), lambda y: dasarians(y)[::3])],
    "year and month": lambda rain: [["year", "month", "rain"], *([d.year, d.month, v] for d, v in rain.items())],
    "month as a date": lambda rain: [["month", "rain"], *([f"{d:%Y-%m}", v] for d, v in rain.items())],
    "dated by the last day": lambda rain: [
        ["date", "rain"],
        *([d.replace(day=calendar.monthrange(d.year, d.month)[1]), v] for d, v in rain.items()),
    ],
}
LAYOUTS = [
    pytest.param(step, layout, id=f"{step}: {name}")
    for step, own in ((Step.DAY, BY_DAY), (Step.DASARIAN, BY_DASARIAN), (Step.MONTH, BY_MONTH))
    for name, layout in (ANY_STEP | own).items()
]
AMOUNT = st.integers(0, 3000).map(lambda tenths: tenths / 10)


@pytest.mark.parametrize(("step", "layout"), LAYOUTS)
@given(
    year=st.integers(1950, 2024),
    skipped=st.integers(0, 11),
    amounts=st.tuples(AMOUNT, st.lists(st.none() | AMOUNT, min_size=3, max_size=40), AMOUNT),
    separator=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    untidy=st.booleans(),
)
def test_round_trip(read_text, step, layout, year, skipped, amounts, separator, line_end, encoding, untidy):
    thirds = [day for offset in range(5) for day in dasarians(year + offset)]
    dates = {Step.DAY: days(f"{year}-02-01", 60), Step.DASARIAN: thirds, Step.MONTH: thirds[::3]}[step][skipped:]
    rain = dict(zip(dates, [amounts[0], *amounts[1], amounts[2]], strict=False))
    header, *rows = layout(rain)
    if untidy:
        lower, rows = [row for row in rows if row[0] == ""], [row for row in rows if row[0] != ""]
        random.Random(year).shuffle(rows)
        header, rows = ["Relevé of the gauge"], [[], [str(name).upper() for name in header], *lower, [], *rows, [], []]
    text = table(header, rows, separator)
    text = text.replace(".", ",") if untidy and separator != "," else text
    reading = read_text(text.replace("\n", line_end).encode(encoding), name="a.csv", variable="rain")
    site = "A" if "A" in reading.sites else "a"
    assert reading.step is step
    assert by_date(reading, site=site) == {str(day): value for day, value in rain.items()}


@given(minutes=st.sampled_from([5, 10, 30]), tips=st.lists(st.integers(0, 9), min_size=24, max_size=60))
def test_a_log_keeps_its_rows_and_sums_by_hour(read_text, minutes, tips):
    times = [datetime(2024, 2, 28, 23) + timedelta(minutes=minutes * n) for n in range(len(tips))]
    rows = [[f"{time:%m/%d/%y}", f"{time:%I:%M %p}", tip] for time, tip in zip(times, tips, strict=True)]
    reading, per_hour = read_text(table(["Date", "Time", "Rain (mm)"], rows)), 60 // minutes
    hours = [sum(tips[at : at + per_hour]) for at in range(0, len(tips) - per_hour + 1, per_hour)]
    assert (reading.step, values_of(reading)) == (Step.HOUR, hours)
    again = read_text("".join(tidy_text(reading))).records[0]
    assert (again.times.tolist(), again.columns["rain"].tolist()) == (times, tips)


@pytest.mark.parametrize("separator", ["T", " "])
def test_a_long_iso_log(read_text, separator):
    times = [datetime(2024, 1, 1) + timedelta(minutes=30 * n) for n in range(1440)]
    reading = read_text(table(["time", "rain"], [[time.isoformat(separator), 0.5] for time in times]))
    assert by_date(reading, step=Step.DASARIAN) == {"2024-01-01": 240, "2024-01-11": 240}


def test_one_mm_a_day_gives_the_dasarians_lengths(read_text):
    assert values_of(read_text(daily(rain=[1] * 59)), step=Step.DASARIAN) == [10, 10, 11, 10, 10, 8]


def test_an_unfinished_dasarian_is_left_off_and_a_gap_is_never_zero(read_text):
    reading = read_text(daily(rain=[None] * 19 + [5] + [1] * 11 + [2] * 4))
    assert values_of(reading, step=Step.DASARIAN) == [None, None, 11]


def test_trailing_empty_rows_of_a_tidy_table_are_gaps(read_text):
    text = "site,variable,date,value\na,rain,2026-01-01,4\na,rain,2026-01-11,5\na,rain,2026-01-21,\n"
    assert by_date(read_text(text)) == {"2026-01-01": 4, "2026-01-11": 5, "2026-01-21": None}


def test_three_readings_a_day_make_a_daily_mean(read_text):
    rows = [[day, hour, value] for day in days("2024-03-01", 3) for hour, value in ((7, 24), (13, 31), (18, 26))]
    assert values_of(read_text(table(["date", "hour", "temperature"], rows)), "temperature") == [27, 27, 27]


def test_hours_numbered_1_to_24_end_their_interval_and_the_date_stands_once(read_text):
    rows = [[day if hour == 1 else "", f"{hour:02}-00", hour] for day in days("2021-01-01", 2) for hour in range(1, 25)]
    reading = read_text(table(["DATE", "TIME", "Rain"], rows))
    assert by_date(reading)["2021-01-01T00:00"] == 1
    assert by_date(reading, step=Step.DAY) == {"2021-01-01": 300, "2021-01-02": 300}


def test_a_folder_of_bmkg_exports_is_one_site(workbook, tmp_path):
    for month in (1, 2):
        rows = [[f"{day:%d-%m-%Y}", 27.5, 80, month] for day in days(f"2023-0{month}-01", 28 if month == 2 else 31)]
        copy = [["Tanggal", "Tavg", "RH_avg", "RR"], *rows]
        workbook(f"2023/{BULAN[month - 1]}.xlsx", {"Data Harian": bmkg_sheet(rows), "Sheet1": copy, "Notes": [["ok"]]})
    (tmp_path / "notes.pdf").write_bytes(b"%PDF")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    reading = read([tmp_path])
    assert reading.sites == {"Stasiun Uji": Site("Stasiun Uji", -7.5, 112.25, 590)}
    assert values_of(reading, step=Step.MONTH) == [31, 56]
    assert "notes.pdf" in reading.report.text()
    assert "[Notes]" in reading.report.text()
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*.*")}


def test_sheets_name_sites_variables_and_months(workbook):
    rows = [["date", "rain"], [date(2020, 1, 1), 1], [date(2020, 1, 2), "2,5"]]
    assert values_of(read([workbook("a.xlsx", {"Kediri": rows, "Blitar": rows})]), site="Blitar") == [1, 2.5]
    wide = {name: [["Year", *MONTHS], [2020, *[value] * 12]] for name, value in (("Rainfall", 90), ("Temperature", 26))}
    assert values_of(read([workbook("b.xlsx", wide)]), "temperature") == [26] * 12
    months = {name: [["Tanggal", "CH"], [1, 3], [2, 4]] for name in ("Januari", "Februari")}
    assert by_date(read([workbook("pos-2019.xlsx", months)]), site="pos")["2019-02-02"] == 4


def test_files_of_one_station_share_its_name(tmp_path):
    (tmp_path / "kediri-2022.csv").write_text(daily("2022-12-30", rain=[1, 2]))
    (tmp_path / "Kediri_rain_2023.csv").write_text(daily("2023-01-01", rain=[3, 4, 5]))
    (tmp_path / "blitar-2023.csv").write_text(daily("2023-01-01", rain=[6, 7]))
    reading = read([tmp_path])
    assert sorted(reading.sites) == ["Kediri", "blitar"]
    assert values_of(reading, site="Kediri") == [1, 2, 3, 4, 5]


def test_a_list_of_sites_gives_coordinates(tmp_path):
    (tmp_path / "kediri.csv").write_text(daily(rain=[1, 2]))
    (tmp_path / "sites.txt").write_text("Station;Lat;Lon;Elevation;utc_offset\nKEDIRI;7°30' S;112,25;80;7\n")
    reading = read([tmp_path / "kediri.csv"], sites=tmp_path / "sites.txt")
    assert reading.sites["kediri"] == Site("kediri", -7.5, 112.25, 80, 7)


def test_two_stations_of_one_name_stay_apart(read_text):
    rows = [[code, "Sukamaju", day, code] for code in (1, 2) for day in days("2020-01-01", 2)]
    reading = read_text(table(["station_id", "station_name", "date", "rain"], rows))
    assert values_of(reading, site="Sukamaju (2)") == [2, 2]


def test_nasa_power_by_month_turns_a_daily_rate_into_totals(read_text):
    head = "Location: Latitude  -7.5   Longitude 112.25\nPRECTOTCORR  MERRA-2 Precipitation Corrected (mm/day)\n"
    reading = read_text(
        head + table(["PARAMETER", "YEAR", *MONTHS, "ANN"], [["PRECTOTCORR", 2020, 2, 2, *[-999] * 11]])
    )
    assert values_of(reading)[:3] == [62, 58, None]
    assert reading.sites["station"].latitude == -7.5


DAVIS = """\
                  Temp   Out    Dew  Wind    Hi                Rain    In
  Date    Time     Out   Hum    Pt. Speed Speed   Bar    Rain  Rate   Temp
---------------------------------------------------------------------------
30/06/24 11:30p   25.0    60   16.7   3.2   8.0  1009.0  0.20   0.4   18.8
 1/07/24 12:00a   24.0    70   18.2   1.6   4.8  1009.5  0.40   1.2   18.8
 1/07/24 12:30a    ---   ---    ---   6.4  16.1  1009.4  0.00   0.0   18.8
"""


def test_a_fixed_width_davis_log_proves_its_metric_units(read_text):
    (records,) = read_text(DAVIS, name="downld08.txt").records
    assert records.times.tolist() == [datetime(2024, 6, 30, 23, 30), datetime(2024, 7, 1), datetime(2024, 7, 1, 0, 30)]
    np.testing.assert_allclose(records.columns["temperature"], [25, 24, np.nan])
    np.testing.assert_allclose(records.columns["wind_speed"], np.array([3.2, 1.6, 6.4]) / 3.6)
    assert records.columns["rain_rate"].tolist() == [0.4, 1.2, 0]


def test_text_apart_by_single_spaces(read_text):
    assert values_of(read_text("year month day rain\n2020 1 9 0\n2020 1 10 12.5\n2020 1 11 3\n")) == [0, 12.5, 3]


def test_netcdf_gives_a_site_for_each_cell_with_data(tmp_path):
    xarray = pytest.importorskip("xarray")
    times = np.array([f"2020-{month:02}-16" for month in range(1, 13)], dtype="datetime64[ns]")
    flux = np.tile([[[1 / 86400, np.nan]]], (12, 1, 1))
    attributes = {"standard_name": "precipitation_flux", "units": "kg m-2 s-1"}
    coordinates = {"time": times, "lat": [-8.5], "lon": [115.25, 115.5]}
    xarray.Dataset({"flux": (list(coordinates), flux, attributes)}, coordinates).to_netcdf(tmp_path / "grid.nc")
    reading = read([tmp_path / "grid.nc"])
    assert list(reading.sites.values()) == [Site("8.5000S_115.2500E", -8.5, 115.25)]
    assert values_of(reading)[:3] == [31, 29, 31]


def test_a_site_name_is_never_written_as_a_formula(read_text):
    text = "".join(tidy_text(read_text(daily(rain=[1, 2]), site="=1+1")))
    assert text.splitlines()[1] == "'=1+1,rain,2023-01-01,1.0"
    assert list(read_text(text).sites) == ["=1+1"]


def test_an_index_file_is_read_as_an_index(tmp_path, cli):
    (tmp_path / "dmi.csv").write_text("Date, DMI HadISST\n2025-03-01, 0.25\n2025-04-01,-9999.000\n")
    assert cli("read", tmp_path / "dmi.csv")[1] == "site,variable,date,value\nocean,dmi,2025-03-01,0.25\n"
    assert notes(read([tmp_path / "dmi.csv"], ReadOptions()), "index")
