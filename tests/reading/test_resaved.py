"""Files that a spreadsheet has saved again, or that were pasted together."""

from datetime import date, datetime

import numpy as np
import pytest

from dasarian.core.errors import InputError
from dasarian.reading import File, read, read_files
from dasarian.reading.formats import delimited
from tests.reading.helpers import bmkg_sheet, by_date, daily, days, notes, table, values_of
from tests.reading.test_other_stations import DAYS, MONTHS


@pytest.mark.parametrize(
    "stamp", ["21/01/2023 {:02}.30", "21/01/2023 {}.30.00", "21.01.23 {}.30", "Jum'at, 21 Jan 2023 {}:30"]
)
def test_indonesian_time_stamps(read_text, stamp):
    text = table(["Tanggal", "RR"], [[stamp.format(hour), f"{hour},5"] for hour in (9, 10)], ";")
    assert by_date(read_text(text, date_order="dmy")) == {"2023-01-21T09:00": 9.5, "2023-01-21T10:00": 10.5}


@pytest.mark.parametrize("mark", ".,")
def test_codes_with_a_thousands_mark(read_text, mark):
    text = table(["Tanggal", "RR"], zip(DAYS, [3, f"8{mark}888", f"9{mark}999", 4], strict=False), ";")
    assert values_of(read_text(text)) == [3, 0, None, 4]


def test_satellite_rain_may_be_8_888(read_text):
    assert values_of(read_text(daily(RR=[1.234, 8.888]))) == [1.234, 8.888]


def test_a_point_that_may_mark_thousands(read_text):
    text = table(["Year", *MONTHS[:4]], [[2020, "1.204", 850, "1.000", 30]], ";")
    with pytest.raises(InputError, match=r"point in 1\.204"):
        read_text(text, variable="rain")
    assert values_of(read_text(text, variable="rain", decimal=",")) == [1204, 850, 1000, 30]


def test_ten_days_that_became_ten_months(workbook):
    rows = [[datetime(2023, day, 3), 27, 80, day] for day in range(1, 11)]
    found = by_date(read([workbook("a.xlsx", {"a": bmkg_sheet(rows)})]))
    assert found == {f"2023-03-{day:02}": day for day in range(1, 11)}


def test_years_of_two_digits_from_a_century_ago(read_text):
    def since(back, count):
        years = range(date.today().year - back, date.today().year - back + count)
        return table(["date", "rain"], [[f"{month}-{year % 100:02}", 50] for year in years for month in MONTHS])

    with pytest.raises(InputError, match="years have two digits"):
        read_text(since(110, 30))
    assert values_of(read_text(since(60, 61), allow_future=True)) == [50] * 732


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (daily(rain=[1], tmax=[30]) + daily("2023-01-02", tmax=[30], rain=[1]), "row 3: A second header"),
        (daily(rain=[1] * 9) + daily("2023-01-10", **{"rain (in)": [1]}), "row 11: A second header"),
        ("date,rain,date,tmax\n2023-01-01,1,2022-01-01,30\n", "hold different dates"),
        ("2023-01-01,1\n2023-01-02,2\n", "starts with a row of data"),
    ],
)
def test_tables_that_do_not_fit_together(read_text, text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


def test_monthly_tables_under_each_other(read_text):
    months = {"Desember 2022": 1, "Januari 2023": 2}
    text = "".join(f"Bulan : {m}\n" + table(["Tgl", "CH"], [[d, n] for d in range(1, 32)]) for m, n in months.items())
    assert by_date(read_text(text)) == dict(zip(map(str, days("2022-12-01", 62)), [1] * 31 + [2] * 31, strict=True))


def test_units_and_words_in_cells(read_text):
    reading = read_text(
        daily(rain=["NIL", "<0.1", 4], humidity=["80%", "75 %", ""], tmax=["303.15 K", "298.15 K", "308.15 K"])
    )
    assert values_of(reading) == [0, 0, 4]
    assert values_of(reading, "humidity") == [80, 75, None]
    assert values_of(reading, "temperature_max") == [30, 25, 35]


def test_blanks_for_dry_days_are_pointed_out(read_text):
    assert '"blank_rain": "dry"' in notes(read_text(daily(rain=[5, None, None] * 10)), "assumed")[0].message
    assert not notes(read_text(daily(rain=[5, 0, None] * 10)), "assumed")


def test_time_stamps_beside_their_year_and_month(read_text):
    times = np.arange("2023-01-01", "2023-01-03", dtype="M8[h]").astype("M8[m]")
    assert len(by_date(read_text(table(["time", "year", "month", "rain"], [[t, 2023, 1, 1] for t in times])))) == 48


def test_a_day_without_the_time_of_its_gust(read_text):
    assert values_of(read_text(daily(rain=[1, 2, 3], time=["14:30", None, "13:00"]))) == [1, 2, 3]


def test_a_late_row_that_changes_a_column_type(read_text, monkeypatch):
    monkeypatch.setattr(delimited, "_CHUNK_CELLS", 1)
    times = np.arange("2023-01-01", "2023-01-11", dtype="M8[h]").astype("M8[m]")
    rows = [[time, "A" if at < 100 else "007", "T" if at == 230 else 1] for at, time in enumerate(times)]
    reading = read_text(table(["time", "site", "rain"], [*rows, ["End of export"]]))
    assert [sum(values_of(reading, site=site)) for site in ("A", "007")] == [100, 139]


@pytest.mark.parametrize(
    "names",
    [
        ["kediri/Jan2023.csv", "kediri/Feb-23.csv"],
        ["kediri2022.csv", "kediri2023.csv"],
        ["kediri/laporan_iklim_harian-250114093012.csv", "kediri/laporan_iklim_harian (1).csv"],
    ],
)
def test_file_names_of_one_site(names):
    files = [File(name, daily(str(day), rain=[1]).encode()) for name, day in zip(names, DAYS, strict=False)]
    assert list(read_files(files).sites) == ["kediri"]


def test_a_renamed_station_stays_one_site():
    titles = [f"ID WMO,: 96001\nNama Stasiun,: {name}\n" for name in ("Lama", "Baru")]
    files = [File("a.csv", (one + daily(str(day), rain=[1])).encode()) for one, day in zip(titles, DAYS, strict=False)]
    assert values_of(read_files(files), site="Lama") == [1, 1]


@pytest.mark.parametrize("row", ['a,-13.5,32.5,"1,030"', "a;-13,5;32,5;1.030", "a;－１３,５;32°30′E;1 030 m"])
def test_coordinates_and_elevations(row):
    listed = table(["site", "lat", "lon", "elevation"], [], row[1]) + row + "\n"
    site = read_files([File("a.csv", daily(rain=[1]).encode())], sites=File("s.csv", listed.encode())).sites["a"]
    assert (site.latitude, site.longitude, site.elevation) == (-13.5, 32.5, 1030)


def test_unreadable_coordinates_are_reported(read_text):
    assert (
        notes(read_text(daily(rain=[1], lat=["(7.5)"])), "coordinates")[0].message == "unreadable latitude: left out."
    )


def test_symbols_in_utf_8_are_not_taken_for_windows_text(read_text):
    assert values_of(read_text("date,Tmin (℃)\n2023-01-01,−3\n2023-01-02,−4\n"), "temperature_min") == [-3, -4]
