"""What needs no hindcasts: terciles, anomalies, a plume and a scenario."""

import numpy as np
import pytest

import dasarian
from dasarian.core.indices import index_series
from dasarian.families.outlook.drivers import basins_of
from dasarian.guidance.plume import Scenario, steered_drivers
from dasarian.guidance.weights import Learnt
from dasarian.jobs.forecast.result import ForecastResult
from tests.guidance import world
from tests.guidance.world import nino, plume, row, series
from tests.schemas import check_against

YEAR = 2015
SEASON = {"end": "2015-03-31"}
WINDOW = [{"start": "2015-01-01", **SEASON}]


def total(rows=None, records=None, **fields):
    records = records or series(YEAR, sites=["north"])
    return dasarian.forecast(series=records, guidance=rows, totals=WINDOW, **fields).forecasts[0].totals[0]


def test_tercile_chances_come_out_as_they_went_in():
    chances = total([row(YEAR, 0, terciles={"below": 0.6, "normal": 0.25, "above": 0.15}) | SEASON]).terciles
    assert (chances.below, chances.above) == pytest.approx((0.6, 0.15), abs=0.06)


def test_two_centres_that_agree_are_not_added_up():
    rows = [row(YEAR, 0, source=name, terciles={"below": 15, "normal": 25, "above": 60}) | SEASON for name in "ab"]
    assert total(rows).mean == pytest.approx(total(rows[:1]).mean)


def test_an_anomaly_of_rain_moves_the_total_by_that_much():
    dry, wet = (total([row(YEAR, 0, anomaly=amount) | SEASON]).mean for amount in (-100, 100))
    assert wet - dry == pytest.approx(200, abs=15)


def test_an_anomaly_of_temperature_is_from_the_normal_years_and_not_from_today():
    values = 26 + 0.03 * np.arange(360) / 12 + np.random.default_rng(1).normal(0, 0.5, 360)
    records = [{"site": "north", "variable": "temperature", "start": "1985-01-01", "step": "month", "values": values}]
    normal = values.reshape(30, 12)[:, :3].mean()
    said = total([row(YEAR, 0, anomaly=1.0) | SEASON | {"variable": "temperature"}], records)
    assert said.mean == pytest.approx(normal + 1, abs=0.1)


def test_a_plume_drives_the_oceans_part_with_its_spread():
    cold, warm, unsure = (
        total(plume(YEAR, *said), indices=nino(YEAR)) for said in ((-1.5, 0.1), (1.5, 0.1), (1.5, 1.0))
    )
    # Each degree takes 0.9 from the root of a dasarian's rain, which is 9: 3 × 0.9 × 18 × 9 mm over the season.
    # Outlook's response to the oceans is shrunk, so it shows less than the whole of that.
    assert 437 / 2 < cold.mean - warm.mean < 437
    assert np.ptp(list(unsure.quantiles.values())) > np.ptp(list(warm.quantiles.values()))


def test_a_plumes_hindcasts_take_out_its_bias_and_scale():
    def issues(scale, bias):
        rows = [each for year in range(1995, YEAR + 1) for each in plume(year, 0)]
        truth = world.NINO.reshape(-1, 12)[1995 - world.FIRST : YEAR + 1 - world.FIRST, :9].ravel()
        return [each | {"members": [bias + scale * value]} for each, value in zip(rows, truth, strict=True)]

    right, wrong = (total(issues(*each), indices=nino(YEAR)).mean for each in ((1, 0), (3, 27)))
    assert wrong == pytest.approx(right, abs=0.5)
    assert right != total(indices=nino(YEAR)).mean


@pytest.mark.parametrize(
    ("rows", "indices", "cause"),
    [
        (plume(YEAR, 1.0), None, "dasarian indices update"),
        (plume(YEAR, 28.0), nino(YEAR), "need hindcasts"),
        ([each | {"issued": "2014-08-01"} for each in plume(YEAR, 1.0)], nino(YEAR), "older than"),
    ],
)
def test_a_plume_that_cannot_be_used_is_explained(rows, indices, cause):
    answer = dasarian.forecast(series=series(YEAR), guidance=rows, indices=indices)
    assert cause in answer.guidance.summary


@pytest.mark.parametrize("behind", [0, 40])
def test_a_scenario_is_reached_exactly_however_old_the_index_is(behind):
    indices = {"nino34": index_series("nino34", 0, world.NINO, "")}
    (basin,), month = basins_of(indices, ["nino34"]), np.array([len(world.NINO) + behind + 8])
    drivers = steered_drivers([basin], [], Learnt(), [Scenario("nino34", int(month[0]), 2.0)])
    assert (drivers.at(month)[0, 0] + basin.normals[0]) * 0.85 == pytest.approx(2, abs=0.01)
    assert not drivers.errors_at(month)[..., 0].any()
    assert 0.3 < drivers.at(month - 4)[0, 0] * 0.85 < 2


def test_a_scenario_is_marked_wherever_it_goes(tmp_path):
    asked = {"series": series(YEAR, sites=["north"]), "indices": nino(YEAR)}
    answer = dasarian.forecast(**asked, scenario=[{"index": "nino34", "value": 2}])
    check_against(ForecastResult, answer.to_json())
    assert answer.forecasts[0].mean[-3:].sum() < 0.9 * dasarian.forecast(**asked).forecasts[0].mean[-3:].sum()
    assert (
        answer.warnings[0] == "This is a scenario, not a forecast: it supposes that Niño 3.4 reaches +2 °C in Dec 2015."
    )
    assert set(answer.to_pandas()["scenario"]) == {"nino34=2@2015-12"}
    answer.save(tmp_path / "what-if.html", "id")
    assert '<p class="notice synthetic">Ini skenario' in (tmp_path / "what-if.html").read_text()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"scenario": [{"index": "dmi", "value": 1}]}, "past values"),
        ({"scenario": [{"index": "nino34", "value": 28}]}, "within ±3.8"),
        ({"scenario": [{"index": "nino34", "value": 1, "month": "2014-12"}]}, "from 2015-01 to 2016-12"),
        ({"scenario": [{"index": "nino34", "value": 1}], "family": "climatology"}, "Only outlook"),
        ({"guidance": [row(YEAR, 0)]}, r"guidance\[0\].members: A row has one of"),
        ({"guidance": [row(YEAR, 0, anomaly=1) | {"end": "2014-12-31"}]}, "runs forwards"),
        ({"guidance": [row(2000, 0, anomaly=1) | {"issued": "2014-12-31"}]}, "day that it starts from"),
        ({"guidance": [row(YEAR, 0, terciles={"below": 50, "normal": 40, "above": 30})]}, "add up"),
        ({"guidance": [row(YEAR, 0, anomaly=1) | {"variable": "nino34"}]}, "its site is 'ocean'"),
    ],
)
def test_a_bad_request_names_its_cause(fields, cause):
    with pytest.raises(dasarian.InputError, match=cause):
        dasarian.forecast(series=series(YEAR), indices=nino(YEAR), **fields)


def test_index_values_after_the_start_are_not_dropped_in_silence():
    answer = dasarian.forecast(series=series(YEAR), indices=nino(YEAR + 1))
    assert [each.code for each in answer.notices] == ["guidance.later_indices"]
    assert dasarian.forecast(series=series(YEAR), indices=nino(YEAR)).warnings == []
