"""Data frames and xarray objects are read as files are."""

import numpy as np
import pandas as pd
import pytest

import dasarian
from dasarian.core.errors import InputError
from dasarian.core.steps import Step
from tests.reading.helpers import by_date, daily, notes, values_of

JUNE = pd.date_range("2024-06-01", periods=3)
RAIN = [1.5, 0, 7]
WIDE = pd.DataFrame({"a": RAIN, "b": [2.0, 3, 4]}, index=JUNE)
TIDY = WIDE.rename_axis("date").melt(var_name="site", ignore_index=False).reset_index().assign(variable="rain")
EXPECTED = {"2024-06-01": 1.5, "2024-06-02": 0, "2024-06-03": 7}


@pytest.mark.parametrize(
    "given",
    [
        pd.Series(RAIN, JUNE, name="rain"),
        pd.Series(RAIN, JUNE.to_period("D"), name="Curah Hujan", dtype="Float64"),
        pd.Series(RAIN, JUNE.tz_localize("Asia/Jakarta"), name="rain"),
        pd.Series(RAIN, JUNE.date, name="rain"),
        pd.Series(RAIN, JUNE.strftime("%Y-%m-%d"), name="rain"),
        pd.DataFrame({"when": JUNE, "Rain (cm)": np.divide(RAIN, 10)}, index=[2000, 2001, 2002]),
        pd.DataFrame({"year": 2024, "month": 6, "day": [1, 2, 3], "rain": RAIN}),
        pd.DataFrame({"date": JUNE, "rain": RAIN}, index=JUNE),
        pd.Series(RAIN, JUNE, name="rain").to_xarray(),
    ],
)
def test_one_site_keeps_its_dates(given):
    reading = dasarian.read(given)
    assert (by_date(reading), list(reading.sites)) == (EXPECTED, ["station"])


@pytest.mark.parametrize(
    "given",
    [
        WIDE,
        WIDE.stack(),
        pd.concat({"rain": WIDE}, axis=1),
        pd.concat({"rain": WIDE}, axis=1).swaplevel(axis=1),
        TIDY,
        TIDY.astype({"site": "category"}).set_index(["site", "date"]),
        TIDY.set_index(["site", "variable", "date"]).to_xarray(),
        [TIDY[:3], TIDY[3:]],
    ],
)
def test_several_sites(given):
    reading = dasarian.read(given, variable="rain")
    assert (by_date(reading, site="a"), values_of(reading, site="b")) == (EXPECTED, [2, 3, 4])


def test_periods_give_the_step():
    assert (
        dasarian.read(pd.Series([90.0], pd.period_range("2024-06", periods=1, freq="M"), name="rain")).step
        is Step.MONTH
    )
    with pytest.raises(InputError, match="not hours, days or months"):
        dasarian.read(pd.Series(RAIN, pd.period_range("2020", periods=3, freq="Y"), name="rain"))


def test_hours_in_utc_move_to_the_sites_zone():
    hours = pd.Series(RAIN, pd.date_range("2024-06-01 16:00", periods=3, freq="h", tz="UTC"), name="rain")
    with pytest.raises(InputError, match="UTC"):
        dasarian.read(hours)
    for reading in (dasarian.read(hours, timezone="+7"), dasarian.read(hours.tz_convert("Asia/Jakarta"))):
        assert by_date(reading)["2024-06-02T01:00"] == 7


def test_a_frame_is_checked_and_left_as_it_was():
    frame = pd.DataFrame({"rain": [1.0, -999, 3]}, index=JUNE)
    reading = dasarian.read(frame, sites=pd.DataFrame({"latitude": [-7.8]}, index=["station"]))
    assert (values_of(reading), notes(reading, "missing_code")[0].places[0].row) == ([1, None, 3], 2)
    assert (frame["rain"].iloc[1], reading.sites["station"].latitude) == (-999, -7.8)


def test_a_path_as_text_gives_a_tidy_frame_that_reads_back(tmp_path):
    (tmp_path / "a.csv").write_text(daily("2024-06-01", rain=[1, None, 2]))
    frame = dasarian.read(str(tmp_path / "a.csv"), units={"rain": "cm"}).to_pandas()
    assert frame.iloc[2].tolist() == ["a", "rain", pd.Timestamp("2024-06-03"), 20]
    pd.testing.assert_frame_equal(dasarian.read(frame).to_pandas(), frame)


@pytest.mark.parametrize("given", [3, {"rain": RAIN}, RAIN, [], pd.Series(RAIN, name="rain"), pd.DataFrame()])
def test_what_has_no_dated_readings_is_refused(given):
    with pytest.raises(InputError):
        dasarian.read(given)
