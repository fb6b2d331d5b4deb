"""A wrong unit is asked about, and an answer reaches only the files that it is for."""

import numpy as np
import pandas as pd
import pytest

import dasarian
from dasarian.core.errors import InputError
from dasarian.core.steps import Step
from dasarian.jobs.context import Workspace
from dasarian.quality.findings import UnsettledError
from dasarian.reading import File, ReadOptions, read_files
from dasarian.store.model import open_model
from tests.quality.helpers import monsoon_months, posted, showers, taken
from tests.reading.helpers import daily, table, values_of
from tests.reading.test_questions import asked

SEASON = np.cos(2 * np.pi * np.arange(365) / 365)
JAVA = [{"name": "station", "latitude": -7.5, "longitude": 111}]


def suggested(**fields):
    with pytest.raises(UnsettledError) as error:
        taken(**fields)
    return error.value.questions[0].suggestion


@pytest.mark.parametrize(
    "columns",
    [
        {"temperature": [30, 36, 45, 61]},
        {"temperature": (42 - 11 * SEASON).round()},
        {"temperature_min": (18 - 22 * SEASON).round()},
        {"temperature": [28, 31, 35, 26] * 8, "latitude": [52] * 32},
    ],
    ids=["one value past the bounds", "a maritime north", "an arctic minimum", "a winter at its latitude"],
)
def test_fahrenheit_from_a_cool_site(read_text, columns):
    assert asked(read_text, daily(**columns)) == {("units", "temperature"): "°F"}


@pytest.mark.parametrize(
    "columns",
    [
        {"temperature_max": (33 - 14 * SEASON).round(), "latitude": [29.3] * 365},
        {"temperature": (-9 - 29 * SEASON).round(), "latitude": [62] * 365},
        {"temperature": [27, 28, 72, 26]},
        {"solar_radiation": [3, 8, 5, 12], "latitude": [60] * 4},
        {"wind_speed": [9, 12, 8]},
        {"rain": np.where(np.arange(365) % 90, 0, 0.4), "latitude": [-18.5] * 365, "longitude": [-70.3] * 365},
    ],
    ids=["Kuwait", "Yakutsk", "a slip of the finger", "a northern winter", "a gale", "the Atacama"],
)
def test_real_extremes_are_not_asked_about(read_text, columns):
    assert read_text(daily(**columns)).report.questions == []


def test_radiation_in_megajoules_under_our_own_name(read_text):
    values = [19.4, 21.6, 10.8]
    assert asked(read_text, daily(solar_radiation=values)) == {("units", "solar_radiation"): "MJ/m²/day"}
    assert suggested(series=[posted(values, "solar_radiation")]) == "MJ/m²/day"
    answered = read_text(daily(solar_radiation=values), units={"solar_radiation": "MJ/m²/day"})
    assert values_of(answered, "solar_radiation")[1:] == [250, 125]


def test_radiation_above_the_top_of_the_atmosphere(read_text):
    """At 7.5° S that is 38.5 MJ/m² in January, or 445 W/m²."""
    bright = {"Solar Radiation (W/m2)": [480, 510, 495, 530, 520, 250], "latitude": [-7.5] * 6}
    assert asked(read_text, daily(**bright)) == {("units", "solar_radiation"): None}
    once = read_text(daily(solar_radiation=[250, 440, 500, 230], latitude=[-7.5] * 4))
    assert values_of(once, "solar_radiation") == [250, 440, None, 230]


@pytest.mark.parametrize(("scale", "unit"), [(1000, "m"), (25.4, "in"), (30.4, "mm/day")])
def test_too_little_rain_for_a_wet_sites_coordinates(scale, unit):
    rain = (monsoon_months(3) / scale).round({"m": 4, "in": 2, "mm/day": 1}[unit])
    assert suggested(series=[posted(rain, step="month")], sites=JAVA) == unit
    assert taken(series=[posted(rain, step="month", unit="mm")], sites=JAVA).series


def test_a_year_of_2_mm_needs_no_coordinates_if_it_rains_often():
    assert suggested(series=[posted([0.0055] * 365)]) == "m"
    assert suggested(series=[posted([2] + [0] * 11, step="month")], sites=JAVA) == "m"
    assert taken(series=[posted([2] + [0] * 11, step="month")]).series


def test_many_impossible_values_are_a_unit_and_one_that_recurs_is_a_code(read_text):
    assert asked(read_text, daily(**{"RH (%)": [812, 790, 845, 901, 770]})) == {("units", "humidity"): None}
    assert values_of(read_text(daily(humidity=[80, 255, 255, 255, 255, 70])), "humidity").count(None) == 4
    tenths = daily(**{"Temp (°C)": [271, 268, 280, 275, 266]})
    assert values_of(read_text(tenths, units={"temperature": "0.1 °C"}), "temperature")[0] == 27.1


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    root, days = tmp_path_factory.mktemp("store"), pd.date_range("2010-01-01", "2019-12-31")
    cool = 8 + np.random.default_rng(0).normal(0, 2, len(days))
    frame = pd.DataFrame({"rain": showers("2010-01-01", len(days)), "temperature": cool, "wind_speed": cool / 5}, days)
    dasarian.train(frame, name="m", families=["climatology"], artifacts=root)
    return open_model(Workspace.at(root).catalog.version("m"))


@pytest.mark.parametrize(
    ("variable", "values", "step", "unit"),
    [
        ("rain", [4.12, 3.05, 5.71], "dasarian", "in"),
        ("rain", [0.41, 0, 1.22, 0.07, 0.63, 0, 0.15], "day", "in"),
        ("rain", [0.112, 0.093, 0.141], "dasarian", "m"),
        ("temperature", [39.0], "dasarian", "°F"),
        ("wind_speed", [5.4, 6.1, 5.9], "dasarian", "km/h"),
    ],
)
def test_new_values_are_judged_by_the_stored_record(model, variable, values, step, unit):
    assert suggested(model=model, series=[posted(values, variable, step=step)]) == unit
    assert taken(model=model, series=[posted(values, variable, step=step)], units={variable: unit}).series


@pytest.mark.parametrize("values", [[2.5], [0, 0, 0], [4.1, 0, 12.5, 30.2], [600, 750]])
def test_a_dry_spell_or_a_flood_is_no_other_unit(model, values):
    (found,) = taken(model=model, series=[posted(values, step="dasarian")]).series.values()
    assert found.values.tolist() == values


def test_a_file_in_inches_is_judged_by_the_record_too(model, read_text):
    with pytest.raises(InputError, match="seems to be in inches"):
        taken(read_text(daily("2020-01-01", rain=[0.41, 0, 1.22, 0.07, 0.63])), model)


def test_a_wet_season_of_zeros_is_judged_by_the_stored_record(model):
    found = taken(model=model, series=[posted([0] * 9 + [50], step="dasarian")])
    assert np.isnan(next(iter(found.series.values())).values[:9]).all()
    assert found.notes[0].start == "2020-01-01"


def several(options, **texts):
    return read_files([File(f"{name}.csv", text.encode()) for name, text in texts.items()], ReadOptions(**options))


@pytest.mark.parametrize("answer", [{"unit_system": "us"}, {"units": {"rain": "in", "temperature": "°F"}}])
def test_an_answer_is_for_the_file_that_asked_and_those_like_it(answer):
    reading = several(
        answer,
        summer=daily(Rain=[0.25, 1], Temp=[86, 77]),
        winter=daily(Rain=[0.05, 0.12], Temp=[32, 23]),
        metric=daily(Rain=[12.5, 30], Temp=[27, 28]),
        other=daily(precip=[0.25, 1]),
    )
    assert [values_of(reading, site=site)[0] for site in reading.sites] == [6.35, 1.27, 12.5, 0.25]
    assert [values_of(reading, "temperature", site=site)[0] for site in ("summer", "winter", "metric")] == [30, 0, 27]


def test_a_unit_that_no_file_asks_for_is_for_all_or_for_the_file_named():
    texts = {"a": daily(rain=[1, 2]), "b": daily(rain=[1, 2])}
    for key, expected in (("rain", [10, 10]), ("b.csv:rain", [1, 10])):
        reading = several({"units": {key: "cm"}}, **texts)
        assert [values_of(reading, site=site)[0] for site in "ab"] == expected


def test_a_file_that_settles_its_own_dates_keeps_them():
    open_to_doubt = table(["date", "rain"], [[f"01/{month:02}/2020", 1] for month in range(1, 13)])
    settled = table(["date", "rain"], [[f"01/{day:02}/2020", 1] for day in range(1, 21)])
    reading = several({"date_order": "dmy"}, a=open_to_doubt, b=settled)
    assert [one.step for one in reading.own_series] == [Step.MONTH, Step.DAY]


def test_the_real_loggers_together(shared):
    folder = shared / "data" / "davis"
    reading = dasarian.read([folder / "thacher-2016.txt", folder / "castor-downld08.txt"], unit_system="us")
    totals = [np.nansum(each.columns["rain"]) for each in reading.records]
    assert totals == pytest.approx([103.6, 4.0], abs=0.05)
