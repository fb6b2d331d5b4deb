"""The daily record survives intake and training."""

import numpy as np
import pandas as pd

import dasarian
from dasarian.core import periods
from dasarian.core.series import Key
from dasarian.core.steps import Step

RAIN = Key("farm", "rain")


def test_a_version_keeps_its_days_and_given_days_lie_over_them(tmp_path):
    dates = pd.date_range("2019-01-01", "2024-01-14")
    rain = np.random.default_rng(0).gamma(0.3, 20, len(dates)).round(1)
    frame = pd.DataFrame({"site": "farm", "date": dates, "rain": rain})
    dasarian.train(frame, name="farm", families=["climatology"], artifacts=tmp_path)
    newer = {"site": "farm", "variable": "rain", "step": "day", "start": "2024-01-14", "values": [7.0] * 9}
    asked = {"model": "farm", "family": "climatology", "artifacts": tmp_path}
    history = dasarian.forecast(series=[newer], **asked).origin.history
    assert periods.label(Step.DAY, history.days(RAIN).start) == "2019-01-01"
    assert history.days(RAIN).values.tolist() == [*rain[:-1], *[7.0] * 7]
    assert history.all_days(RAIN).values.tolist() == [*rain[:-1], *[7.0] * 9]
    earlier = dasarian.forecast(start="2023-01-01", **asked).origin.history
    assert earlier.days(RAIN).values.tolist() == rain[: 4 * 365 + 1].tolist()


def test_dasarians_have_no_days(store):
    history = dasarian.forecast(model="demo", artifacts=store).origin.history
    assert history.days(Key("synthetic-station", "rain")) is None
