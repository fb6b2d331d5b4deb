"""Tables that were once misread in silence, and what damaged ones once crashed on."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import dasarian
from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.steps import Step
from dasarian.jobs.places.files import places_file
from dasarian.reading import File, read_files
from tests.limits.arrays import FORECAST, OBSERVED
from tests.limits.parsers import guidance
from tests.reading.helpers import by_date, daily, days, notes, table, values_of

RAIN = [1, 8, 4, 11, 7, 3, 10, 6, 2, 9, 5, 1, 8, 4]


def gauge(clock, values=RAIN):
    rows = zip((f"{day}{clock}" for day in days("2024-01-01", len(values))), values, strict=True)
    return File("a.csv", table(["date", "rain"], rows).encode())


def test_overlapping_files_repeat_a_day_whether_or_not_they_give_its_hour():
    assert values_of(read_files([gauge(""), gauge(" 07:00")])) == RAIN
    assert values_of(read_files([gauge(" 07:00")], corrections=[gauge("", [20, 30])])) == [20, 30, *RAIN[2:]]
    assert values_of(read_files([gauge(" 07:00"), gauge(" 19:00")])) == [2 * each for each in RAIN]


@pytest.mark.parametrize(
    "text",
    [
        "date,rain,unit\n2024-01-01,1,in\n2024-01-02,2,in\n",
        "date,tmax,unit,rain,unit\n2024-01-01,30,C,1,in\n2024-01-02,31,C,50.8,mm\n",
        "date,variable,value,unit\n2024-01-01,rain,1,in\n2024-01-01,tmax,30,C\n2024-01-02,Rain,2,\n",
        "date,rain,unit\n2024-01-01,25.4,North office\n2024-01-02,50.8,North office\n",
        "date,rain (inches),unit\n2024-01-01,1,in\n2024-01-02,2,\n",
    ],
)
def test_a_column_of_units_holds_for_the_values_beside_it(read_text, text):
    assert values_of(read_text(text)) == [25.4, 50.8]


@pytest.mark.parametrize(
    "text",
    [
        "date,rain (mm),unit\n2024-01-01,1,in\n2024-01-02,2,in\n",
        "date,variable,value,unit\n2024-01-01,rain (mm),1,in\n2024-01-02,rain (mm),2,in\n",
    ],
)
def test_a_heading_and_a_column_of_units_must_agree(read_text, text):
    with pytest.raises(InputError, match=r"as .mm., and the column of units as .in."):
        read_text(text)


def test_one_site_takes_no_unit_from_another(read_text):
    text = "site,date,variable,value,unit\na,2024-01-01,rain,1,in\nb,2024-01-01,rain,30,\n"
    assert values_of(read_text(text, data_step="day"), site="b") == [30]


def test_a_dasarian_may_be_dated_by_its_number(read_text):
    found = by_date(read_text("dekad,rain\n2023-01-1,10\n2023-01-2,20\n2023-01-3,30\n2023-02-1,40\n"))
    assert found == {"2023-01-01": 10, "2023-01-11": 20, "2023-01-21": 30, "2023-02-01": 40}


def test_october_as_a_number_is_not_january(read_text):
    text = table(["month", "rain"], [(round(2020 + month / 100, 2), month + 100) for month in range(1, 13)])
    assert values_of(read_text(text)) == list(range(101, 113))


def test_a_crop_models_dates_are_no_spreadsheets_count_of_days(read_text):
    dates = days("2023-12-01", 70)
    ordinal, serial = [f"{day:%y%j}" for day in dates], [(day - date(1899, 12, 30)).days for day in dates]
    for written in (ordinal, serial):
        found = by_date(read_text(table(["date", "rain"], zip(written, RAIN * 5, strict=True))))
        assert list(found) == list(map(str, dates))


def test_yearly_totals_are_not_taken_for_januaries_in_silence(read_text):
    reading = read_text(table(["date", "rain"], [(f"{year}-01-01", year - 700) for year in range(2000, 2010)]))
    assert "found.sparse_months" in [note.code for note in notes(reading, "assumed")]


@pytest.mark.parametrize(
    "title",
    [
        "Latitude: 7°30’ S\nLongitude: 38°15’00” O\nElevation (ft): 1000",
        "Latitude: S 7.5\nLongitude: W38.25\nElevation: 1000 feet",
        "Latitude: 7 30 00 S\nLongitude: -38 15 00\nElevation_m: 304.8",
    ],
)
def test_a_title_places_the_site_however_it_is_typed(read_text, title):
    (site,) = read_text(f"{title}\n{daily(rain=RAIN)}").sites.values()
    assert (site.latitude, site.longitude, site.elevation) == pytest.approx((-7.5, -38.25, 304.8))


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        (("Latitude (º)", "Longitude (º)"), (7.5, 112.5), (7.5, 112.5)),
        (("Lintang (o)", "Bujur (O)"), (7.5, 112.5), (7.5, 112.5)),
        (("Latitude (ºS)", "Longitude (oW)"), (7.5, 38.25), (-7.5, -38.25)),
        (("Latitud (°S)", "Longitud (°O)"), (7.5, 78.25), (-7.5, -78.25)),
        (("Latitude (sud)", "Longitude (ouest)"), (7.5, 38.25), (-7.5, -38.25)),
        (("Lintang (LS)", "Bujur (BT)"), (7.5, 112.5), (-7.5, 112.5)),
        (("lat", "lon"), ("7.5o", "112.5o"), (7.5, 112.5)),
        (("lat", "lon"), ("7o30' LS", "112 o 15' BT"), (-7.5, 112.25)),
        (("lat", "lon"), ("7.5ºS", "78.25O"), (-7.5, -78.25)),
    ],
)
def test_a_sign_of_degrees_is_not_the_o_of_west(read_text, headings, cells, expected):
    rows = [(day, *cells, amount) for day, amount in zip(days("2024-01-01", len(RAIN)), RAIN, strict=True)]
    (site,) = read_text(table(["date", *headings, "rain"], rows)).sites.values()
    (place,) = places_file(pd.DataFrame([cells], columns=headings))
    assert (site.latitude, site.longitude) == (place["latitude"], place["longitude"]) == expected


def test_a_height_keeps_its_own_unit(read_text):
    rows = [(day, 120, "m", amount) for day, amount in zip(days("2024-01-01", len(RAIN)), RAIN, strict=True)]
    assert values_of(read_text(table(["date", "elevation", "unit", "rain"], rows))) == RAIN
    (place,) = places_file(pd.DataFrame({"lat": [7.5], "lon": [80.5], "Elevation (ft a.s.l.)": [1000]}))
    assert place["elevation"] == pytest.approx(304.8)


def test_a_number_in_a_sheet_has_no_thousands_though_the_text_beside_it_has_decimal_commas():
    (place,) = places_file(pd.DataFrame({"lat": ["-7,5"], "lon": ["112,5"], "percolation": [2.125]}))
    assert place["percolation"] == 2.125


def test_beside_decimal_commas_a_point_in_a_height_marks_thousands(read_text):
    (site,) = read_text("date;rain;lat;elevation\n2024-01-01;1,5;-7,5;1.200\n2024-01-02;0;-7,5;1.200\n").sites.values()
    assert site.elevation == 1200


def test_a_coordinate_that_is_not_used_is_reported(read_text):
    for reading in (
        read_text(f"Latitude: 7.5.3\n{daily(rain=RAIN)}"),
        dasarian.read(OBSERVED[3].assign(lat=("station", [-9999, 9e36]))),
    ):
        assert notes(reading, "coordinates")
        assert {site.latitude for site in reading.sites.values()} == {None}


def test_a_heading_gives_a_place_its_hemisphere_and_unit(tmp_path):
    frame = pd.DataFrame({"name": ["1"], "Latitude (S)": [0.5], "Bujur Timur": [101.4], "elevation_ft": [1000]})
    frame.to_csv(path := tmp_path / "farms.csv", index=False)
    for given in (path, frame, frame.set_index("name", drop=False)):
        assert places_file(given) == [
            {"name": "1", "latitude": -0.5, "longitude": 101.4, "elevation": 304.8, "columns": None}
        ]
    with pytest.raises(InputError, match="not in mm"):
        places_file(frame.assign(**{"water (m3)": 5000}))


def test_a_long_list_of_places_is_refused_before_its_rows_are_read(tmp_path):
    for count in (20_001, 1_100_000):
        (path := tmp_path / "farms.csv").write_text("name,lat,lon,water\n" + "a,1,2,lots\n" * count)
        with pytest.raises(TooLargeError):
            places_file(path)


def test_weekly_totals_that_happen_to_rise_are_not_a_running_sum():
    weeks = FORECAST[3].isel(number=0).assign_coords(L=("L", [3.5, 10.5, 17.5], {"units": "days", "pointwidth": 7}))
    weeks["tp"] = weeks.tp.copy(data=np.broadcast_to([[[10.0]], [[20]], [[30]]], weeks.tp.shape))
    for given, totals in ((weeks, [10, 20, 30]), (weeks.isel(L=[1]), [20])):
        (issues,) = guidance(given)[0].values()
        assert issues.numbers[:, 0].tolist() == totals
        assert set(issues.days[:, 2] - issues.days[:, 1]) == {6}


def test_columns_of_days_with_a_zoned_time(read_text):
    text = table(["year", "month", "time", *range(1, 32)], [(2024, 1, "07:00+07:00", *(RAIN * 3)[:31])])
    assert values_of(read_text(text, variable="rain"), step=Step.DAY)[:14] == RAIN


@pytest.mark.parametrize(
    ("read", "given"),
    [
        (dasarian.read, pd.DataFrame()),
        (dasarian.read, OBSERVED[0].assign(precip=OBSERVED[0].precip.assign_attrs(valid_range="0 500"))),
        (dasarian.read, OBSERVED[3].assign_coords(time=OBSERVED[3].time.assign_attrs(units="days since 1680-01-01"))),
        (guidance, FORECAST[0].assign_coords(lat=[1, np.inf])),
        (guidance, FORECAST[0].assign_coords(L=FORECAST[0].L.assign_attrs(pointwidth=1e20))),
        (guidance, FORECAST[0].assign_coords(S=["May", "June"])),
    ],
)
def test_what_makes_no_sense_is_refused(read, given):
    with pytest.raises(InputError):
        read(given)


def test_columns_of_months_outrank_a_day_of_the_year(read_text):
    assert values_of(read_text("year,doy,Jan,Feb,Mar\n2020,5,10,20,30\n", variable="rain")) == [10, 20, 30]


def test_no_zone_is_thirteen_hours_behind(read_text):
    with pytest.raises(InputError) as refusal:
        read_text(daily(rain=RAIN), timezone="-13")
    assert refusal.value.code == "read.not_a_zone"
