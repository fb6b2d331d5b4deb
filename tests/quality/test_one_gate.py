"""A record gives the same series as a file, as JSON and as a data frame."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dasarian
from dasarian.core.errors import InputError
from dasarian.core.series import Key
from dasarian.core.steps import Step
from tests.quality.helpers import monsoon_months, posted, showers, taken

RAIN = Key("station", "rain")


def month_to_date(frame):
    frame["rain"] = frame["rain"].groupby(frame.index.to_period("M")).cumsum().round(1)


def traces(frame):
    frame.loc[(frame["rain"] > 0) & (frame["rain"] < 2), "rain"] = -1


def false_zeros(frame):
    frame.iloc[5::50, 1:] = 0


def crossed(frame):
    frame.iloc[7::40, 1:3] = frame.iloc[7::40, 2:0:-1].to_numpy()


def gaps(frame):
    frame.iloc[20:33] = np.nan


def inches(frame):
    frame["rain"] = (frame["rain"] / 25.4).round(2)


def fahrenheit(frame):
    frame["temperature_max"] = frame["temperature_max"] * 1.8 + 32


def ways_in(frame, read_text):
    dated = frame.rename_axis("time")
    rows = dated.reset_index().assign(time=frame.index.strftime("%Y-%m-%d")).to_dict("records")
    start = rows[0]["time"]
    return [
        lambda: taken(read_text(dated.to_csv())),
        lambda: taken(dasarian.read(frame)),
        lambda: taken(records=rows),
        lambda: taken(series=[posted(frame[name].to_numpy(), name, start) for name in frame]),
    ]


def outcome(way):
    try:
        return {
            key: (one.start, np.nan_to_num(one.values, nan=-1).round(6).tolist()) for key, one in way().series.items()
        }
    except InputError:
        return "refused"


@settings(max_examples=25)
@given(
    st.integers(0, 1000),
    st.integers(60, 400),
    st.sampled_from([-2000, -50]),
    st.lists(
        st.sampled_from([month_to_date, traces, false_zeros, crossed, gaps, inches, fahrenheit]),
        unique=True,
        max_size=2,
    ),
)
def test_every_way_in_gives_the_same_series(read_text, seed, count, days_ago, faults):
    index = pd.date_range(pd.Timestamp.today().normalize() + pd.Timedelta(days=days_ago), periods=count)
    low = np.random.default_rng(seed).normal(23, 1, count).round(1)
    rain = showers("2020-01-01", count, seed)
    frame = pd.DataFrame({"rain": rain, "temperature_min": low, "temperature_max": low + 8, "humidity": low * 3}, index)
    for fault in faults:
        fault(frame)
    first, *others = map(outcome, ways_in(frame, read_text))
    assert others == [first] * 3
    assert first != "refused" or {inches, fahrenheit} & set(faults)


@pytest.mark.parametrize("factor", [0, 0.1])
def test_posted_records_are_reviewed_as_a_whole(factor):
    rain = monsoon_months()
    rain[60:84] *= factor
    body = {"series": [posted(rain, start="1990-01-01", step="month")]}
    found = taken(**body)
    assert np.isnan(found.series[RAIN].values[62:82]).all()
    assert [note.kind for note in found.notes] == ["implausible"]
    assert taken(**body, keep_implausible=True).series[RAIN].values.tolist() == rain.tolist()


@pytest.mark.parametrize("stamp", ["%Y-%m-%d", "%Y-%m-%dT00:00:00"])
@pytest.mark.parametrize("frequency", ["ME", "MS"])
def test_monthly_rows_are_months_without_a_step(frequency, stamp):
    times = pd.date_range("2020-01-01", periods=24, freq=frequency).strftime(stamp)
    found = taken(records=[{"time": time, "rain": 90.0} for time in times])
    assert (found.step, found.series[RAIN].values.tolist()) == (Step.MONTH, [90] * 24)


def test_typed_rows_replace_a_files_values(read_text, client):
    text = "date,rain\n" + "".join(f"2020-01-{day:02},1\n" for day in range(1, 21))
    row = {"time": "2020-01-03", "rain": 41}
    for fields in ({"records": [row]}, {"series": [posted([41], start="2020-01-03")]}):
        assert taken(read_text(text), **fields).series[RAIN].values.tolist() == [50, 10]
    assert taken(read_text(text), series=[posted([7], start="2020-01-11", step=None)]).series[RAIN].values.tolist() == [
        10,
        7,
    ]
    by_dasarian = [posted([10, 20, 30], step="dasarian")]
    assert taken(series=by_dasarian, records=[{"time": "2020-01-11", "rain": 5}]).series[RAIN].values.tolist() == [
        10,
        5,
        30,
    ]
    files = [("files", ("a.csv", text)), ("corrections", ("typed.csv", "site,date,rain\na,2020-01-03,41\n"))]
    answer = client.post("/read", files=files, data={"step": "dasarian"}).json()
    assert (answer["series"][0]["values"], answer["report"]["notes"][-1]["kind"]) == ([50, 10], "corrected")


def test_what_was_left_out_travels_into_the_model_its_answers_and_the_bulletin(tmp_path, cli):
    rain = monsoon_months()
    rain[60:84] *= 0.1
    data = pd.Series(rain, pd.period_range("2000-01", periods=240, freq="M"), name="rain")
    assert "implausible" in dasarian.forecast(data).warnings[0]
    dasarian.train(data, name="m", families=["outlook"], artifacts=tmp_path)
    (note,) = dasarian.models("m", artifacts=tmp_path).quality
    assert (note.kind, note.start, note.end) == ("implausible", "2005-01-01", "2006-12-31")
    assert "2005-01 to 2006-12" in next(tmp_path.rglob("manifest.json")).read_text()
    result = dasarian.forecast(model="m", artifacts=tmp_path)
    assert "2005-01 to 2006-12" in result.warnings[0]
    result.save(tmp_path / "a.html", "id")
    assert "Dari 2005-01 sampai 2006-12" in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "2005-01 to 2006-12" in cli("models", "m", "--artifacts", tmp_path)[2]


def test_a_model_names_its_files_without_their_folders(tmp_path):
    rain = pd.Series(
        [-5, *monsoon_months()], pd.period_range("2000-01", periods=241, freq="M"), name="rain"
    ).rename_axis("date")
    rain.to_csv(tmp_path / "a.csv")
    (note,) = dasarian.train(tmp_path / "a.csv", name="m", families=["climatology"], artifacts=tmp_path / "s").quality
    assert [(place.file, place.row) for place in note.places] == [("a.csv", 2)]


def test_the_answer_of_read_keeps_its_notes_and_options_when_it_is_posted_on(client):
    rain = monsoon_months()
    rain[60:84] *= 0.1
    text = pd.Series(rain, pd.period_range("2000-01", periods=240, freq="M"), name="rain").rename_axis("date").to_csv()
    for options, fate in (("{}", "Left out"), ('{"keep_implausible": true}', "Kept, as asked")):
        body = client.post("/read", files={"files": ("a.csv", text)}, data={"options": options}).json()
        warnings = client.post("/forecast", json=body).json()["warnings"]
        assert [fate in warning for warning in warnings if "implausible here" in warning] == [True]
