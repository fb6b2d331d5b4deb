import numpy as np
import pytest

from dasarian.core.series import Site
from dasarian.quality.findings import Place
from dasarian.reading import ReadOptions, read
from dasarian.reading.report import Gap
from tests.reading.helpers import bmkg_sheet, by_date, daily, notes, table, values_of

WET = np.array([250, 220, 230, 180, 150, 110, 90, 80, 100, 170, 240, 280])


def monthly(**columns):
    """From January 1990."""
    rows = zip(*(np.round(values, 1) for values in columns.values()), strict=True)
    return table(["year", "month", *columns], [[1990 + at // 12, at % 12 + 1, *row] for at, row in enumerate(rows)])


def test_bmkg_codes_and_blanks(workbook):
    cells = [(27, 8888), (27, 9999), (27, None), (27, "-"), (None, None), (8888, 5)]
    rows = [[f"0{day}-02-2020", temperature, None, rain] for day, (temperature, rain) in enumerate(cells, 1)]
    path = workbook("a.xlsx", {"Sheet1": bmkg_sheet(rows)})
    reading = read([path])
    assert values_of(reading) == [0, None, 0, 0, None, 5]
    assert values_of(reading, "temperature")[-1] is None
    (blanks,) = notes(reading, "blank_rain")
    assert (blanks.count, blanks.places) == (2, (Place(str(path), 9), Place(str(path), 10)))
    assert values_of(read([path], ReadOptions(blank_rain="gap"))) == [0, None, None, None, None, 5]


def test_blank_rain_is_a_gap_in_other_tables_and_in_rain_only_files(read_text):
    text = daily(rain=[1, None, 2], temperature=[27, 27, 27])
    assert values_of(read_text(text)) == [1, None, 2]
    assert values_of(read_text(text, blank_rain="dry")) == [1, 0, 2]
    assert values_of(read_text("Tanggal,RR\n01-02-2020,1\n02-02-2020,\n03-02-2020,2\n")) == [1, None, 2]


def test_conflicting_repeats_are_gaps_and_equal_ones_count_once(read_text):
    reading = read_text("date,rain\n2020-01-01,5\n2020-01-02,3\n2020-01-01,50\n2020-01-02,3\n")
    assert values_of(reading) == [None, 3]
    assert [place.row for place in notes(reading, "conflict")[0].places] == [2, 4]


def test_impossible_values_false_zeros_and_text_become_gaps(read_text):
    reading = read_text(daily(rain=[-1, 2, "x?y", 4], humidity=[80, 0, 102, 70], temperature=[27, 0, 26, 28]))
    assert values_of(reading) == [None, 2, None, 4]
    assert values_of(reading, "humidity") == [80, None, None, 70]
    assert values_of(reading, "temperature") == [27, None, 26, 28]
    assert (len(notes(reading, "impossible")), notes(reading, "unreadable")[0].places[0].row) == (4, 4)
    assert values_of(read_text(daily(temperature=[2, 0, -3])), "temperature") == [2, 0, -3]


def test_a_minimum_above_its_maximum(read_text):
    reading = read_text(daily(tmin=[22, 33], tmax=[31, 23]))
    assert (values_of(reading, "temperature_min"), values_of(reading, "temperature_max")) == ([22, None], [31, None])


def test_a_mistyped_year_does_not_stretch_the_series(read_text):
    reading = read_text(daily(rain=[1] * 40) + "2203-02-10,1\n2009-02-11,1\n")
    assert len(values_of(reading)) == 40
    assert sorted(note.places[0].row for note in notes(reading, "dropped")) == [42, 43]


def test_swapped_coordinates_are_put_right(read_text):
    rows = [["a", "2020-01-01", 116.5, -8.5, 1], *(["b", f"2020-01-0{day}", 17, 78, 1] for day in (1, 2))]
    reading = read_text(table(["site", "date", "lat", "lon", "rain"], [*rows, ["b", "2020-01-03", 78, 17, 1]]))
    assert list(reading.sites.values()) == [Site("a", -8.5, 116.5), Site("b", 17, 78)]
    assert notes(reading, "coordinates")[0].count == 2


def test_coverage(read_text):
    (coverage,) = read_text(daily(rain=[1, None, 2, None, None, 3, 4, 5])).report.series
    assert (coverage.start, coverage.end, coverage.completeness) == ("2023-01-01", "2023-01-08", 5 / 8)
    assert coverage.longest_gaps == (Gap("2023-01-04", "2023-01-05", 2), Gap("2023-01-02", "2023-01-02", 1))


def test_a_stuck_sensor_is_reported_but_a_dry_season_and_coarse_readings_are_not(read_text):
    random = np.random.default_rng(0)
    temperature, rain = random.normal(27, 1, 730).round(1), random.gamma(1, 8, 730).round(1)
    temperature[31:59], rain[150:330] = 25.5, 0
    reading = read_text(daily(temperature=temperature, rain=rain, wind_speed=random.choice([2, 2, 2, 2, 3], 730)))
    assert [(note.variable, note.start, note.end) for note in notes(reading, "stuck")] == [
        ("temperature", "2023-02-01", "2023-02-28")
    ]


@pytest.mark.parametrize("factor", [0, 0.1, 10])
@pytest.mark.parametrize("seed", range(3))
def test_implausible_rain_is_left_out_unless_kept(read_text, cli, tmp_path, factor, seed):
    rain = np.tile(WET, 20) * np.random.default_rng(seed).gamma(6, 1 / 6, 240)
    rain[60:84] *= factor
    reading = read_text(monthly(rain=rain))
    (note,) = notes(reading, "implausible")
    assert "1994-10" <= note.start <= "1995-03"
    assert "1996-10" <= note.end <= "1997-04"
    assert by_date(reading)["1996-01-01"] is None
    assert np.isnan(reading.records[0].columns["rain"][72])
    assert by_date(read_text(monthly(rain=rain), keep_implausible=True))["1996-01-01"] == round(rain[72], 1)
    (tmp_path / "a.csv").write_text(monthly(rain=rain))
    assert f"a,rain,1996-01-01,{rain[72]:.1f}\n" in cli("read", tmp_path / "a.csv")[1]


@pytest.mark.parametrize(
    ("scale", "shape", "driest"),
    [(1, 6, 0.35), (0.25, 1.5, 0.15), (0.02, 0.1, 0)],
    ids=["a wet place's drought", "a failed monsoon", "a desert's rainless years"],
)
def test_droughts_and_deserts_are_not_flagged(read_text, scale, shape, driest):
    random = np.random.default_rng(1)
    rain = scale * np.tile(WET, 40) * random.gamma(shape, 1 / shape, (50, 480))
    rain[:, 120:144] = driest * scale * np.tile(WET, 2)
    reading = read_text(monthly(**{f"s{at}": row for at, row in enumerate(rain)}), variable="rain")
    assert (len(reading.sites), notes(reading, "implausible")) == (50, [])


def test_a_step_in_level_is_reported_and_kept_but_noise_and_a_trend_are_not(read_text):
    noise, months = np.random.default_rng(2).normal(0, 0.5, (3, 240)), np.arange(240)
    text = monthly(
        sunshine=4 + noise[0] + 2 * (months >= 120), temperature=26 + noise[1] + months / 80, rh=80 + noise[2]
    )
    reading = read_text(text)
    assert [(note.variable, note.start) for note in notes(reading, "level_step")] == [("sunshine", "2000-01-01")]
    assert None not in values_of(reading, "sunshine")


def test_months_of_absurd_temperature_are_left_out(read_text):
    temperature = np.random.default_rng(3).normal(27, 0.5, 120)
    temperature[24:28] -= 15
    (note,) = notes(read_text(monthly(temperature=temperature)), "implausible")
    assert (note.start, note.end) == ("1992-01-01", "1992-04-30")


@pytest.mark.parametrize(("factor", "spans"), [(5.5, 0), (10, 1)], ids=["an El Niño flood", "a lost decimal mark"])
def test_a_very_wet_year(read_text, factor, spans):
    rain = np.tile(WET / 3, 30) * np.random.default_rng(0).gamma(8, 1 / 8, 360)
    rain[120:132] = factor * WET / 3
    text = table(["date", "rain"], zip(np.arange("1990-01", "2020-01", dtype="M8[M]"), rain.round(1), strict=True))
    assert len(notes(read_text(text), "implausible")) == spans
