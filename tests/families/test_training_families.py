"""The published families through training, the store, the command line and the API."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from datetime import date, datetime

import numpy as np
import pytest
from fastapi.testclient import TestClient
from pydantic import TypeAdapter

from dasarian.core import periods, synthetic
from dasarian.core.aggregation import aggregate, series_of
from dasarian.core.errors import CannotFitError, InputError
from dasarian.core.series import Panel, Site
from dasarian.core.steps import Step
from dasarian.families import REGISTRY, family_named
from dasarian.families.settings import assigned, read_options
from dasarian.jobs.models.result import ModelVersion
from dasarian.store.versions import Store
from service.app import create_app
from service.settings import Settings
from training.run import fit_and_backtest, train

GAUGES = synthetic.network(date(2024, 1, 1), years=6)
HOURS = Panel.of(series_of(synthetic.logger(datetime(2024, 1, 1), days=30), Step.HOUR)[:3])


def fitted(trained):
    return {fit.family for fit in trained.fits}


def test_options_come_from_a_preset_then_a_file_then_assignments(tmp_path):
    file = tmp_path / "options.toml"
    file.write_text('[svr]\npreset = "paper"\nc = [2, 3]\nepsilon = 0.2\n[bp-rvm]\nkernel = true\n')
    options = read_options(
        assigned(["svr.epsilon=0.3, 0.4", "gstar-sur.lags=1,2,36", "bp-rvm.early_stopping=false"]), file
    )
    assert (options["svr"].look_back, options["svr"].c, options["svr"].epsilon) == ((25,), (2, 3), (0.3, 0.4))
    assert options["gstar-sur"].lags == (1, 2, 36)
    assert (options["bp-rvm"].kernel, options["bp-rvm"].early_stopping) == (True, False)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("svr", "FAMILY.NAME=VALUE"),
        ("svm.c=1", "Use one of: outlook"),
        ("svr.cost=1", "svr.cost: There is no such option. Use one of: kernel"),
        ("outlook.c=1", "has none"),
        ("svr.kernel=cubic", "any of rbf, linear"),
        ("svr.c=0", "numbers from 0.0001 to 1000"),
        ("svr.c=nan", "numbers from"),
        ("svr.c=", "numbers from"),
        ("svr.preset=best", "paper, paper-grid"),
        ("bp-rvm.seeds=2.5", "a whole number from 1 to 50"),
        ("bp-rvm.kernel=maybe", "true or false"),
        (f"gstar-sur.lags={','.join(map(str, range(1, 50)))}", "up to 40"),
    ],
)
def test_a_bad_option_is_refused_with_what_is_allowed(assignment, message):
    with pytest.raises(InputError, match=message):
        read_options(assigned([assignment]))


@pytest.mark.parametrize("content", [b"[svr", b"c = 1", b"\xff\xfe", b"[svr]\nc = {a = 1}", b"[svr]\npreset = [1]"])
def test_a_bad_options_file_is_refused(tmp_path, content):
    (tmp_path / "options.toml").write_bytes(content)
    with pytest.raises(InputError):
        read_options({}, tmp_path / "options.toml")


def test_each_kind_of_data_gets_the_families_that_suit_it():
    one = fit_and_backtest(GAUGES.with_series(GAUGES.series[:1]), jobs=1)
    assert (fitted(one), one.skipped) == ({"outlook", "climatology", "bp-rvm", "svr"}, [])
    half = fit_and_backtest(HOURS.with_series(HOURS.series[:1]), jobs=1)
    assert fitted(half) == {"outlook", "climatology"}
    assert ["both temperature and humidity" in each.reason for each in half.skipped] == [True]
    short = fit_and_backtest(GAUGES.until(GAUGES.start + 80), jobs=1)
    assert fitted(short) == {"outlook", "climatology"}
    assert all("at least 108" in each.reason for each in short.skipped)


def test_a_variable_without_past_errors_takes_its_partner_out_too():
    temperature, humidity = HOURS.series[:2]
    # Humidity stops as temperature becomes ready, so the only fit is never tested on it.
    members = [temperature, humidity.with_values(humidity.start - 400, np.tile(humidity.values, 2)[:738])]
    trained = fit_and_backtest(Panel.of(members), jobs=1)
    assert fitted(trained) == {"outlook", "climatology"}
    assert [each.family for each in trained.skipped] == ["rbf", "rbf"]


def test_a_named_family_that_fits_nothing_is_an_error():
    with pytest.raises(CannotFitError, match="at least 2 usable sites"):
        fit_and_backtest(GAUGES.with_series(GAUGES.series[:1]), families=["gstar-sur"], jobs=1)


def test_above_twenty_sites_the_slow_families_must_be_named():
    sites = tuple(Site(f"s{number}") for number in range(21))
    panel = Panel.of(
        [aggregate(each, Step.MONTH) for each in synthetic.network(date(2024, 1, 1), years=4, sites=sites).series]
    )
    default, named = fit_and_backtest(panel, jobs=1), fit_and_backtest(panel, families=["svr"], jobs=1)
    assert fitted(default) == {"outlook", "climatology"}
    assert "more than 20 sites (21 here)" in default.notes[0]
    assert (fitted(named), named.notes) == ({"svr", "climatology"}, [])


def test_a_network_goes_on_with_the_sites_that_it_can_use():
    first, second, third, fourth = GAUGES.series
    members = [
        first,
        second.until(second.end - 50),
        third.with_values(third.start + 60, third.values[60:]),
        replace(fourth, site="unplaced"),
        replace(fourth, site="twin"),
        replace(fourth, site="dry", values=np.zeros(216)),
        replace(fourth, site="long ago", start=fourth.start - 999),
        replace(fourth, site="new", start=fourth.end - 5, values=np.ones(5)),
    ]
    places = [*GAUGES.sites.values(), replace(GAUGES.sites[first.site], name="twin"), Site("long ago", 1, 1)]
    options = read_options(assigned(["gstar-sur.weights=inverse-distance"]))
    trained = fit_and_backtest(Panel.of(members, places), families=["gstar-sur"], options=options, jobs=1)
    assert set(trained.fits[0].keys) == set(trained.tallies["gstar-sur"]) == {first.key, second.key, third.key}
    reasons = {each.site: each.reason for each in trained.skipped if each.family == "gstar-sur"}
    expected = {
        "unplaced": "coordinates",
        "twin": "second site",
        "dry": "never vary",
        "long ago": "overlap",
        "new": "108",
    }
    assert {site: words for site, words in expected.items() if words in reasons[site]} == expected


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("families")
    train(GAUGES, Store(folder), "gauges", jobs=1)
    train(HOURS, Store(folder), "hours", jobs=1)
    return folder


@pytest.fixture(scope="module")
def api(root):
    with TestClient(create_app(Settings(artifacts=root))) as client:
        yield client


@pytest.mark.parametrize("name", [name for name in REGISTRY if not family_named(name).fits_in_request])
def test_a_stored_family_answers_under_its_own_name(api, name):
    model = "hours" if name == "rbf" else "gauges"
    answer = api.post("/forecast", json={"model": model, "family": name, "samples": 2, "horizon": 360}).json()
    assert {each["family"] for each in answer["forecasts"]} == {name}
    assert np.shape(answer["forecasts"][0]["samples"]) == (2, 360)
    found = TypeAdapter(ModelVersion).validate_json(api.get(f"/models/{model}", params={"family": name}).content).fits
    assert sum(len(fit.series) for fit in found) == len(answer["forecasts"])
    assert all(fit.findings["summary"] for fit in found)


def test_the_api_narrows_the_findings_and_refuses_what_is_not_there(api):
    fits = api.get("/models/gauges", params={"site": "synthetic-east"}).json()["fits"]
    assert {fit["family"]: len(fit["series"]) for fit in fits} == {
        "bp-rvm": 1,
        "gstar-sur": 4,
        "nn-gstar-sur": 4,
        "svr": 1,
    }
    paths = ["/models/none", "/models/gauges?version=9", "/models/gauges?family=rbf", "/models/gauges?site=x"]
    assert [api.get(path).status_code for path in paths] == [404, 404, 422, 422]


def test_families_and_their_findings_are_told_in_indonesian(cli, api, root):
    def said(*words):
        return cli(*words, "--lang", "id")[1]

    english = re.compile(r"\b(the|of|and|yes|Takes|before|order|terms|epochs|centres|look-back|summary|rows|own)\b")
    texts = [said("families"), *(re.sub(r"\w+=.*", "", said("families", name)) for name in REGISTRY)]
    for model, names in {"gauges": ("bp-rvm", "nn-gstar-sur", "gstar-sur", "svr"), "hours": ("rbf",)}.items():
        texts.append(said("models", model, "--artifacts", root).partition("Temuan pelatihan")[2])
        texts += [said("models", model, "--family", name, "--artifacts", root).partition("==")[2] for name in names]
    assert all(texts)
    assert [line for text in texts for line in text.splitlines() if english.search(line.replace("yes, no", ""))] == []
    (fit,) = api.get("/models/gauges", params={"family": "gstar-sur", "lang": "id"}).json()["fits"]
    assert fit["findings"]["summary"].endswith("suku signifikan")


def test_a_stored_forecast_needs_no_fitting_library(root):
    script = f"""
import sys
from dasarian.families import family_named
from dasarian.core.series import Panel
from dasarian.store.catalog import Catalog
from dasarian.store.model import open_model

for name in ("gauges", "hours"):
    model = open_model(Catalog({str(root)!r}).version(name))
    for family in model.manifest["families"]:
        fit = model.fit(family, model.keys[-1])
        family_named(family).forecast(fit.fitted, Panel.of(map(model.history, fit.keys)), 3)[0].paths
print(sorted({{"sklearn", "pandas", "pydantic"}} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_the_command_line_sets_options_and_shows_what_was_found(cli, tmp_path):
    rows = [
        f"{series.site},rain,{label},{value}"
        for series in GAUGES.series
        for label, value in zip(periods.labels(series.step, series.start, 216), series.values, strict=True)
    ]
    (tmp_path / "rain.csv").write_text("\n".join(["site,variable,date,value", *rows]))
    store, options = ["--artifacts", tmp_path / "store"], ["--family", "gstar-sur", "--option", "gstar-sur.lags=1,36"]
    assert cli("train", tmp_path / "rain.csv", "--name", "m", "--jobs", 1, *store, *options)[0] == 0
    assert "lags 1,36, cross-covariance weights" in cli("models", "m", *store)[1]
    assert "standard_error" in cli("models", "m", "--family", "gstar-sur", *store)[1]
    stored = json.loads(cli("models", "m", "--format", "json", *store)[1])
    assert stored["options"]["gstar-sur"]["lags"] == [1, 36]
    evaluated = json.loads(cli("evaluate", tmp_path / "rain.csv", "--format", "json", "--jobs", 1, *store, *options)[1])
    assert evaluated["leaderboard"] == stored["leaderboard"]


@pytest.mark.parametrize("name", REGISTRY)
def test_every_listed_default_is_a_valid_assignment(cli, name):
    assert name in cli("families")[1]
    lines = [line for line in cli("families", name)[1].splitlines() if line.startswith(f"{name}.")]
    defaults = family_named(name).options()
    assert read_options(assigned([line for line in lines if ".preset=" not in line])).get(name, defaults) == defaults
    for line in lines:
        assert (read_options(assigned([line]))[name] == defaults) != (".preset=" in line)
