"""What a file leaves open is asked, and a bad file is named."""

import contextlib
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dasarian.core.errors import DasarianError, InputError, TooLargeError
from dasarian.core.steps import Step
from dasarian.quality.findings import UnsettledError
from dasarian.reading import File, Limits, read, read_files
from tests.reading.helpers import bmkg_sheet, by_date, daily, days, notes, table, values_of
from tests.reading.test_layouts import DAVIS


def asked(read_text, text, **options):
    with pytest.raises(UnsettledError) as error:
        read_text(text, **options)
    return {(question.option, question.key): question.suggestion for question in error.value.questions}


@pytest.mark.parametrize(
    ("variable", "given_values", "unit", "expected"),
    [
        ("temperature", [300.15, 301.15], "K", [27, 28]),
        ("temperature", [86, 77], "°F", [30, 25]),
        ("humidity", [0.8, 0.75], "fraction", [80, 75]),
        ("sunshine", [70, 50], "% of 8 h", [5.6, 4]),
    ],
)
def test_a_foreign_unit_is_named_and_converted_once_declared(read_text, variable, given_values, unit, expected):
    text = daily(**{variable: given_values})
    assert asked(read_text, text) == {("units", variable): unit}
    assert values_of(read_text(text, units={variable: unit}), variable) == expected


def test_fahrenheit_puts_the_rain_in_doubt_too(read_text):
    text = daily(Tmax=[86, 77], Rain=[1, 0.5])
    assert asked(read_text, text) == {("units", "temperature"): "°F", ("units", "rain"): "in"}
    assert values_of(read_text(text, unit_system="us")) == [25.4, 12.7]


def test_a_cold_davis_log_in_fahrenheit_is_not_taken_as_metric(read_text):
    header = ["Date", "Time", "Temp Out", "Out Hum", "Dew Pt.", "Rain"]
    text = table(header, [["01/15/20", f"1:{minute}0 a", 32, 70, 23.3, 0.01] for minute in range(4)], "\t")
    assert set(asked(read_text, text)) == {("units", "temperature"), ("units", "rain")}


def test_one_site_in_another_unit_is_named(read_text):
    rows = [[site, day, 86 if site == "c" else 25] for site in "abc" for day in days("2020-01-01", 3)]
    with pytest.raises(InputError, match="of c seems to be in °F"):
        read_text(table(["site", "date", "temperature"], rows))


def test_the_files_unit_holds_unless_its_values_contradict_it(read_text):
    assert values_of(read_text(daily(**{"Rain (mm)": [1, 2]}), units={"rain": "in"})) == [1, 2]
    reading = read_text(daily(**{"ss (jam)": [70, 50]}), units={"sunshine": "%"})
    assert values_of(reading, "sunshine") == [5.6, 4]


def test_ordinary_names_need_no_options_and_unknown_ones_are_listed(read_text):
    reading = read_text(daily(Rainfall=[1, 2], Temp=[26, 27], Tmax=[30, 31], RH=[80, 81], RH2=[1, 2], Cum_Rain=[1, 3]))
    assert [one.variable for one in reading.series()] == ["rain", "temperature", "temperature_max", "humidity"]
    assert notes(reading, "unused")[0].message == "Columns not used: RH2, Cum_Rain."


def test_doubtful_wind_is_left_out_until_its_unit_is_given(read_text):
    text = daily(Rain=[1, 2], Wind=[9, 18])
    reading = read_text(text)
    assert ([one.variable for one in reading.series()], reading.report.questions[0].key) == (["rain"], "wind_speed")
    assert values_of(read_text(text, units={"Wind": "km/h"}), "wind_speed") == [2.5, 5]


def test_a_repeated_name_is_left_out_until_it_is_mapped(read_text):
    text = "date,rain,wind,wind\n2020-01-01,1,5,320\n2020-01-02,2,6,300\n"
    assert [question.key for question in read_text(text).report.questions] == ["wind#1", "wind#2"]
    reading = read_text(text, columns={"wind#1": "wind_gust", "wind#2": "ignore"})
    assert (values_of(reading, "wind_gust"), reading.report.questions) == ([5, 6], [])
    assert set(asked(read_text, "date,rain,rain\n2020-01-01,1,2\n")) == {("columns", "rain#1"), ("columns", "rain#2")}


def test_an_unnamed_variable_and_foreign_names_are_asked_for(read_text):
    assert asked(read_text, "Year,Jan,Feb,Mar\n2020,1,2,3\n") == {("variable", None): None}
    text = "Datum;Regen (cm)\n2020-01-01;1,5\n2020-01-02;0\n"
    assert set(asked(read_text, text)) == {("columns", "Datum"), ("columns", "Regen (cm)")}
    assert values_of(read_text(text, columns={"Datum": "date", "Regen": "rain"})) == [15, 0]


@pytest.mark.parametrize(
    "spelling",
    [
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%y",
        "%y-%m-%d",
        "%Y%m%d",
        "%Y/%m/%d",
        "%d-%b-%y",
        "%B %d %Y",
        "%a %d %b %Y",
        "%F 0:00",
    ],
)
def test_date_spellings(read_text, spelling):
    dates = days("2019-01-01", 45)
    reading = read_text(table(["date", "rain"], [[day.strftime(spelling), day.day] for day in dates]))
    assert by_date(reading) == {str(day): day.day for day in dates}


def test_spreadsheet_day_numbers(read_text):
    assert by_date(read_text("date,rain\n43831,1\n43832,2\n")) == {"2020-01-01": 1, "2020-01-02": 2}
    assert list(by_date(read_text("date,rain\n43831,1\n43831.04166,2\n"))) == ["2020-01-01T00:00", "2020-01-01T01:00"]


def test_the_order_of_day_and_month_is_asked_only_where_both_give_a_regular_calendar(read_text):
    one_year = [[f"01/{month:02}/2020", 1] for month in range(1, 13)]
    assert asked(read_text, table(["date", "rain"], one_year)) == {("date_order", None): None}
    assert read_text(table(["date", "rain"], one_year), date_order="mdy").step is Step.DAY
    assert read_text(table(["date", "rain"], [*one_year, ["01/01/2021", 1]])).step is Step.MONTH
    by_dasarian = [[f"{day}/{month}/2020", 1] for month in (1, 2) for day in (1, 11, 21)][:5]
    assert read_text(table(["date", "rain"], by_dasarian)).step is Step.DASARIAN


def test_dates_that_a_spreadsheet_swapped_are_put_back(workbook):
    dates = days("2023-03-01", 31)
    cells = [date(day.year, day.day, day.month) if day.day <= 12 else f"{day:%d-%m-%Y}" for day in dates]
    path = workbook("a.xlsx", {"Sheet1": bmkg_sheet([[cell, 27, 80, at] for at, cell in enumerate(cells)])})
    assert by_date(read([path])) == {str(day): at for at, day in enumerate(dates)}


def test_utc_times_need_the_sites_zone(read_text):
    text = "time,rain\n2024-01-10T16:00Z,1\n2024-01-10T17:00Z,2\n2024-01-10T18:00Z,3\n"
    assert asked(read_text, text) == {("timezone", None): None}
    for zone in ("+7", "Asia/Jakarta", "WIB"):
        assert by_date(read_text(text, timezone=zone))["2024-01-11T01:00"] == 3
    assert read_text(text.replace("Z", "+05:30")).sites["station"].utc_offset == 5.5


def test_a_comma_before_three_digits_is_asked_about_only_where_nothing_settles_it(read_text):
    rows = [["2020-01-01", "1,234"], ["2020-02-01", "987"]]
    assert asked(read_text, table(["date", "rain"], rows, ";")) == {("decimal", None): None}
    assert values_of(read_text(table(["date", "rain"], rows, ";"), decimal=",")) == [1.234, 987]
    assert values_of(read_text(table(["date", "rain"], [*rows, ["2020-03-01", "5.5"]], ";"))) == [1234, 987, 5.5]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("date,rain\n", "no rows"),
        (bytes(range(256)), "not text"),
        (b"PK\x03\x04 and no more", "not a whole workbook"),
        (b"\x89HDF\r\n\x1a\n and no more", "NetCDF"),
        ("date,rain,temp\n2020-01-01,1,25\n2020-01-02,1", "cut short"),
        ('date,rain\n2020-01-01,1\n2020-01-02,"1', "cut short"),
        ("date,rain\n2020-01-01,1,5\n2020-01-02,2,5\n", "more cells"),
        (daily(rain=[1] * 200 + ["1,5"]), "row 202: The row has more cells"),
        ("item,price\nbread,2\n", "No column of dates"),
        ("date,rain\nsoon,1\n", "'soon' is not a date"),
        ("date,rain\n13/01/2020,1\n01/14/2020,2\n15/01/2020,2\n", "01/14/2020 is not in the order dmy"),
        ("date,rain\n2020-01-01,wet\n2020-01-02,dry\n", "not numbers"),
        ("date,rain\n2020-01-01,\n", "no readings"),
        (daily(rain=[1] * 20) + daily(rain=[2] * 20), "several values"),
        ("Station: A\n" + daily(rain=[1, 2]) + "Station: B\n" + daily("2024-01-01", rain=[1, 2]), "several sites"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(read_text, content, cause):
    with pytest.raises(InputError, match=cause) as error:
        read_text(content, name="bad.csv")
    assert "bad.csv" in str(error.value)


def test_one_bad_file_in_a_folder_stops_the_command(tmp_path, cli):
    (tmp_path / "good.csv").write_text(daily(rain=[1, 2]))
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04")
    code, output, errors = cli("read", tmp_path)
    assert (code, output) == (1, "")
    assert "broken.xlsx" in errors


@pytest.mark.parametrize("limit", ["files", "size", "unpacked_size", "rows", "cells", "periods"])
def test_limits(workbook, limit):
    path = workbook("a.xlsx", {"Sheet1": [["date", "rain"], ["2020-01-01", 1], ["2020-01-02", 2]]})
    with pytest.raises(TooLargeError):
        read_files([File("a.xlsx", path), File("b.xlsx", path)], limits=Limits(**{limit: 1}))


SAMPLES = [
    DAVIS,
    "Year;Jan;Feb;Mar\n2020;1,5;2;3\n2021;4;5;6\n",
    "site,variable,date,value,unit,lat,lon\na,rain,2020-01-01T01:00Z,1,in,1,2\nb,temp,2020-01-01T02:00Z,20,C,3,4\n",
    "Lintang: -7\nTanggal,Tavg,RR\n01-02-2020,27,8888\n02-02-2020,28,-\n\nRR: Curah hujan (mm)\n",
    "tahun,bulan,dasarian,jam,ch\n2020,1,I,7,1\n,,II,7,2\n",
]
DAMAGE = st.sampled_from(["", "\n", ",", ";", '"', " ", "9999", "1e999", "-", ":", "²", "True", "date", "rain", "0"])


@settings(max_examples=400)
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 460), st.integers(0, 12), DAMAGE), max_size=4))
def test_damaged_text_is_read_or_refused_but_never_crashes(read_text, text, edits):
    for at, length, new in edits:
        at %= len(text) + 1
        text = text[:at] + new + text[at + length :]
    with contextlib.suppress(DasarianError):
        reading = read_text(text, variable="rain", timezone="+7")
        assert len(reading.series(Step.MONTH)) == len(reading.report.series) > 0


def test_options_come_from_toml_and_flags_win(tmp_path, cli):
    (tmp_path / "a.csv").write_text("when,amount\n2020-01-01,1\n2020-01-02,-1\n")
    toml = 'site = "old"\nmissing = [-1]\n[columns]\nwhen = "date"\n[units]\nrain = "in"\n'
    (tmp_path / "read.toml").write_text(toml)
    arguments = ["read", tmp_path / "a.csv", "--read-options", tmp_path / "read.toml", "--column", "amount=rain"]
    code, output, errors = cli(*arguments, "--site", "new")
    assert (code, output) == (0, "site,variable,date,value\nnew,rain,2020-01-01,25.4\nnew,rain,2020-01-02,\n")
    assert "Converted from in to mm" in errors


@pytest.mark.parametrize(
    "flags",
    [
        ("--unit", "rian=in"),
        ("--unit", "rain=feet"),
        ("--unit", "rain"),
        ("--column", "rain=snow"),
        ("--timezone", "Mars/Base"),
        ("--date-order", "dym"),
        ("--variable", "snow"),
    ],
)
def test_a_wrong_option_is_refused(tmp_path, cli, flags):
    (tmp_path / "a.csv").write_text(daily(rain=[1, 2]))
    assert cli("read", tmp_path / "a.csv", *flags)[:2] == (1, "")


@pytest.mark.parametrize(
    ("text", "variable", "expected"),
    [
        ("Rainfall in inches\ndate,rain\n2020-01-01,1\n2020-01-02,2\n", "rain", [25.4, 50.8]),
        ("date,rain\n,in\n2020-01-01,1\n2020-01-02,2\n", "rain", [25.4, 50.8]),
        ("DATA CURAH HUJAN BULANAN (cm)\nTahun;Jan;Feb;Mar\n2020;1;2;3\n", "rain", [10, 20, 30]),
        ("Mean maximum temperature (°F)\nYear,Jan,Feb,Mar\n2020,50,59,68\n", "temperature_max", [10, 15, 20]),
        (",rain\n2020-01-01,1\n2020-01-02,2\n", "rain", [1, 2]),
        ("year,month,day,hour,minute,rain\n2020,1,1,0,0,1\n2020,1,1,0,30,2\n", "rain", [3]),
        ("Date Time Temp\n2020-01-01 00:00 25\n2020-01-01 01:00 26\n", "temperature", [25, 26]),
    ],
)
def test_what_the_file_settles_is_not_asked(read_text, text, variable, expected):
    assert values_of(read_text(text), variable) == expected


def test_a_count_of_rainy_days_is_not_taken_for_rain(read_text):
    assert asked(read_text, "Jumlah hari hujan\nTahun;Jan;Feb;Mar\n2020;1;2;3\n") == {("variable", None): None}
