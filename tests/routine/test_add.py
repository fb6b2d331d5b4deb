"""Keeping, correcting, listing, undoing and exporting observations."""

import io
import shutil
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import dasarian
from dasarian.jobs.add.result import AddResult, Batches, KeptRecord
from tests.routine.gauges import TRAINED_UNTIL, as_series, days, rain_between
from tests.schemas import check_against

JANUARY = rain_between("2021-01-01", "2021-01-31")


def add(*series, **more):
    return dasarian.add(model="net", series=list(series), **more)


def counts(result):
    return result.added, result.changed, result.unchanged, result.refused


def kept(site="north", **more):
    table = dasarian.observations(model="net", only=[site], **more).to_pandas()
    return dict(zip(table.date.dt.strftime("%F"), table.value, strict=True))


def test_every_job_uses_what_was_added_as_if_it_were_posted(office):
    jobs = (dasarian.forecast, dasarian.classify)
    posted = [job(model="net", series=as_series(JANUARY)).to_json() for job in jobs]
    assert not (office / "_database.sqlite").exists()
    assert dasarian.forecast(model="net").start == "2021-01-01"
    # In two parts, which meet inside a dasarian.
    assert counts(dasarian.add(JANUARY[JANUARY.date < "2021-01-15"], model="net")) == (42, 0, 0, 0)
    assert dasarian.forecast(model="net").start == "2021-01-11"
    assert counts(dasarian.add(JANUARY, model="net")) == (51, 0, 42, 0)
    by_site = [dasarian.forecast(model="net", only=list(JANUARY.site.unique())).to_json()]
    assert [*by_site, dasarian.classify(model="net", only=list(JANUARY.site.unique())).to_json()] == posted


def test_the_same_rows_twice_change_nothing_and_a_new_value_wins(office):
    assert add(days("north", "2021-01-01", [1, 2, 3]), source="first").batch == 1
    again = add(days("north", "2021-01-01", [1, None, 3]))
    assert (again.batch, counts(again)) == (None, (0, 0, 2, 0))
    corrected = add(days("north", "2021-01-02", [20, 3, 4]))
    assert (corrected.batch, counts(corrected)) == (2, (1, 1, 1, 0))
    assert [(each.date, each.before, each.after) for each in corrected.corrections] == [("2021-01-02", 2, 20)]
    assert list(kept(added=True).values()) == [1, 20, 3, 4]
    assert [(each.number, each.source) for each in dasarian.batches(model="net").batches] == [(1, "first"), (2, "")]


def test_correcting_one_trained_day_corrects_its_dasarian(office):
    before = rain_between("2020-12-21", TRAINED_UNTIL, ["north"]).rain
    assert counts(add(days("north", "2020-12-21", [before[0] + 40]))) == (0, 1, 0, 0)
    history = dasarian.forecast(model="net").origin.history
    assert history.series(history.selected["north"][0]).values[-1] == pytest.approx(before.sum() + 40)


def test_of_days_and_a_total_for_one_dasarian_the_later_batch_wins(office):
    def last():
        history = dasarian.forecast(model="net", only=["north"]).origin.history
        return history.series(history.selected["north"][0]).values[-1]

    add(days("north", "2021-01-01", [5] * 10))
    assert counts(add(days("north", "2021-01-01", [70], step="dasarian"))) == (0, 1, 0, 0)
    assert last() == 70
    assert [value for day, value in kept().items() if day >= "2021"] == [70]
    add(days("north", "2021-01-03", [6]))
    assert last() == 51


def test_undoing_brings_back_what_stood_before(office):
    before = dasarian.forecast(model="net").to_json()
    add(days("north", "2021-01-01", [1] * 10))
    add(days("north", "2021-01-02", [2, 2]))
    add(days("north", "2021-01-03", [3]))
    assert [bool(each.undone) for each in dasarian.batches(model="net", undo=2).batches] == [False, True, False]
    assert list(kept(added=True).values())[:4] == [1, 1, 3, 1]
    assert kept(batch=2) == {"2021-01-02": 2, "2021-01-03": 2}
    for number in (1, 3):
        dasarian.batches(model="net", undo=number)
    assert dasarian.forecast(model="net").to_json() == before
    for number, code in ((3, "batches.undone_before"), (9, "batches.unknown")):
        with pytest.raises(dasarian.DasarianError) as refusal:
            dasarian.batches(model="net", undo=number)
        assert refusal.value.code == code


def test_each_refusal_has_its_row_and_reason_and_the_rest_is_kept(local):
    rows = [{"time": f"2021-01-{day:02}", "site": "north", "rain": day} for day in range(1, 29)]
    rows[3]["rain"], rows[6]["rain"] = -4, 999
    rows += [rows[1] | {"rain": 50}]
    late = days("east", str(date.today() + timedelta(days=3)), [1])
    answer = local.post("/models/net/observations", json={"records": rows, "series": [late]})
    check_against(AddResult, answer.text)
    answer = answer.json()
    assert (answer["added"], answer["refused"]) == (25, 5)
    assert {each["row"]: each["code"] for each in answer["refusals"]} == {
        "records[3].rain": "posted.impossible",
        "records[6].rain": "posted.code",
        "records[1].rain": "add.conflict",
        "records[28].rain": "add.conflict",
        "series[0].values[0]": "add.future",
    }


def test_a_files_refusals_name_its_rows(on_sqlite, cli, tmp_path):
    table = JANUARY.copy()
    table.loc[4, "rain"] = -3
    table.to_csv(file := tmp_path / "january.csv", index=False)
    code, output, _ = cli("add", file, "--model", "net")
    assert (code, output.splitlines()[0]) == (0, "Batch 1 of net: 92 added, 0 changed, 0 already known, 1 refused.")
    assert "january.csv" in output.splitlines()[1]
    assert "6" in output.splitlines()[1].partition("january.csv")[2]
    assert "january.csv" in cli("batches", "--model", "net")[1]


def test_a_new_gauge_is_forecast_once_its_record_is_long_enough(office):
    record = rain_between("2015-01-01", TRAINED_UNTIL, ["east"]).assign(site="west")
    first = dasarian.add(record.tail(31), model="net", sites=[{"name": "west", "latitude": -8.5}])
    assert first.new_sites == ("west",)
    assert [(each.site, each.reason.code) for each in dasarian.forecast(model="net").skipped] == [
        ("west", "family.too_short")
    ]
    dasarian.add(record, model="net")
    result = dasarian.forecast(model="net", only=["west"])
    np.testing.assert_array_equal(result.forecasts[0].mean, dasarian.forecast(record).forecasts[0].mean)
    assert result.origin.history.observations.site("west").latitude == -8.5


def test_a_new_gauges_later_readings_do_not_reach_a_forecast_with_an_earlier_start(on_sqlite):
    dasarian.add(rain_between("2015-01-01", "2021-12-31", ["east"]).assign(site="west"), model="net")
    before = dasarian.forecast(model="net", only=["west"], start="2022-01-01").forecasts[0].mean
    dasarian.add(rain_between("2022-01-01", "2024-12-31", ["east"]).assign(site="west"), model="net")
    after = dasarian.forecast(model="net", only=["west"], start="2022-01-01").forecasts[0].mean
    np.testing.assert_array_equal(after, before)


def test_no_output_replaces_a_file_that_the_job_reads(tmp_path, cli):
    rain, mended, export = (tmp_path / name for name in ("rain.csv", "mended.csv", "forecast.csv"))
    rain_between("2017-01-01", TRAINED_UNTIL, ["east"]).to_csv(rain, index=False)
    rain_between("2020-12-01", TRAINED_UNTIL, ["east"]).to_csv(mended, index=False)
    result = dasarian.forecast(rain, start="2020-01-01", artifacts=tmp_path / "store")
    result.save(export)
    before = [each.read_bytes() for each in (rain, mended, export)]
    with pytest.raises(dasarian.InputError) as refusal:
        result.save(rain)
    assert refusal.value.code == "output.is_input"
    assert cli("forecast", rain, "--corrections", mended, "--output", mended)[0] == 1
    assert cli("evaluate", export, rain, "--output", export)[0] == 1
    assert [each.read_bytes() for each in (rain, mended, export)] == before


def test_a_known_gauge_spelt_another_way_is_not_taken_for_a_new_one(on_sqlite):
    with pytest.raises(dasarian.InputError, match="'north' is"):
        add(days("NORTH ", "2021-01-01", [1]))
    assert add(days("North", "2021-01-01", [1]), new_sites=["North"]).new_sites == ("North",)


@pytest.mark.parametrize("name", ["inbox/2021-01.csv", "inbox/export.csv", "2021-01.csv"])
def test_the_name_of_a_file_or_folder_makes_no_gauge(on_sqlite, cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inbox").mkdir()
    (tmp_path / name).write_text("date,rain\n2021-01-01,3\n2021-01-02,0\n2021-01-03,12\n")
    code, _, said = cli("add", name, "--model", "net")
    assert (code, "which site" in said, "--site" in said, "north" in said) == (1, True, True, True)
    assert not dasarian.batches(model="net").batches
    assert cli("add", name, "--model", "net", "--site", "north")[0] == 0
    assert kept(added=True) == {"2021-01-01": 3, "2021-01-02": 0, "2021-01-03": 12}


def test_a_folder_stands_for_a_known_gauge_or_for_one_that_is_declared(on_sqlite, tmp_path):
    for site in ("north", "west"):
        (tmp_path / site).mkdir()
        (tmp_path / site / "2021-01.csv").write_text("date,rain\n2021-01-01,3\n2021-01-02,0\n2021-01-03,12\n")
    assert dasarian.add(tmp_path / "north", model="net").added == len(kept(added=True)) == 3
    with pytest.raises(dasarian.InputError, match="filed under 'west'"):
        dasarian.add(tmp_path / "west", model="net")
    assert dasarian.add(tmp_path / "west", model="net", new_sites=["west"]).new_sites == ("west",)
    assert dasarian.add(tmp_path / "west", model="net").unchanged == 3


def test_a_model_of_one_gauge_says_how_to_take_another(on_sqlite, cli, tmp_path):
    dasarian.train(rain_between("2018-01-01", TRAINED_UNTIL, ["north"]), name="one", families=["climatology"], jobs=1)
    rain_between("2021-01-01", "2021-01-10", ["east"]).to_csv(file := tmp_path / "new.csv", index=False)
    said = cli("add", file, "--model", "one")[2]
    assert ("--site north" in said, "--new-site 'east'" in said) == (True, True)
    assert cli("add", file, "--model", "one", "--new-site", "east")[0] == 0


def test_the_export_is_the_whole_record_and_the_service_sees_another_writer(local):
    assert local.post("/forecast", json={"model": "net"}).json()["start"] == "2021-01-01"
    dasarian.add(JANUARY, model="net")
    assert local.post("/forecast", json={"model": "net"}).json()["start"] == "2021-02-01"
    table = pd.read_csv(io.StringIO(local.get("/models/net/observations?format=csv&site=east").text))
    assert table.value.tolist() == rain_between(None, "2021-01-31", ["east"]).rain.tolist()
    assert dasarian.read(table).to_pandas().value.tolist() == table.value.tolist()
    check_against(KeptRecord, local.get("/models/net/observations?added=true").text)
    check_against(Batches, local.post("/models/net/batches/1/undo").text)
    assert local.post("/forecast", json={"model": "net"}).json()["start"] == "2021-01-01"
    assert local.get("/models/absent/batches").status_code == 404


def test_a_store_without_a_database_never_imports_sqlalchemy(on_sqlite):
    script = "import dasarian, sys, service.app; service.app.create_app(); dasarian.forecast(model='net')"
    script += "; sys.exit('sqlalchemy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_row_or_two_take_the_step_of_the_gauges_record_or_are_asked_about(on_sqlite):
    rows = [{"time": day, "site": "north", "rain": 4} for day in ("2020-12-01", "2020-12-11")]
    with pytest.raises(dasarian.InputError, match="single days or whole dasarians"):
        dasarian.add(model="net", records=rows)
    totals = dasarian.read(rain_between("2022-01-01", "2024-12-31")).to_pandas("dasarian")
    dasarian.train(totals, name="posts", families=["outlook"], jobs=1)
    for day, step in {"2025-01-01": "dasarian", "2025-01-20": "dasarian", "2025-01-24": "day"}.items():
        frame = pd.DataFrame({"date": [day] * 2, "site": ["north", "east"], "rain": [80, 95]})
        assert [each.step for each in dasarian.add(frame, model="posts").series] == [step] * 2
    assert dasarian.forecast(model="posts").start == "2025-01-21"


def test_a_loggers_hours_are_kept_for_an_hourly_model_and_make_days_for_another(store, on_sqlite):
    shutil.copytree(store / "demo-hourly", on_sqlite / "demo-hourly")
    rows = [{"time": f"2026-01-01T0{hour}:00", "temperature": 23 + hour / 2} for hour in range(4)]
    posted = dasarian.forecast(model="demo-hourly", records=rows).forecasts[0]
    assert dasarian.add(model="demo-hourly", records=rows).added == 4
    issued = dasarian.issue(model="demo-hourly")
    np.testing.assert_array_equal(
        next(each.mean for each in issued.forecasts if each.variable == "temperature"), posted.mean
    )
    dasarian.add(model="demo-hourly", records=[{"time": "2026-01-01T04:00", "temperature": 25}])
    assert dasarian.verify(model="demo-hourly").hindcasts[0].count == 1
    # The two batches meet at noon.
    for start, count in {"2021-01-01T00:00": 12, "2021-01-01T12:00": 36}.items():
        add(days("north", start, [0, 0.5, 0, 1.5] * (count // 4), step="hour"))
    assert [value for day, value in kept().items() if day >= "2021"] == [12, 12]


def test_a_file_named_only_by_its_date_is_of_a_models_one_site_and_never_a_new_gauge(on_sqlite, tmp_path, monkeypatch):
    north = rain_between(None, TRAINED_UNTIL).query("site == 'north'")
    dasarian.train(north, name="one", families=["outlook"], jobs=1)
    (tmp_path / "2021-01.csv").write_text("date,rain\n2021-01-01,3\n2021-01-02,0\n2021-01-03,12.5\n")
    monkeypatch.chdir(tmp_path)  # A folder in the path would name the site.
    read = dasarian.read("2021-01.csv")
    assert dasarian.add(read, model="one").added == 3
    assert set(dasarian.observations(model="one", added=True).to_pandas().site) == {"north"}
    with pytest.raises(dasarian.DasarianError) as refusal:
        dasarian.add(read, model="net")
    assert refusal.value.code == "add.no_site"
