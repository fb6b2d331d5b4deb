"""The bulletin and the page's views, as markup."""

import io
import math
import re
from dataclasses import replace
from datetime import date
from html.parser import HTMLParser

import openpyxl
import pytest

from dasarian.core.language import Language
from dasarian.core.wording import Wording
from dasarian.jobs.evaluate.job import stored_backtest
from dasarian.jobs.evaluate.request import BacktestRequest
from dasarian.jobs.models.job import listed
from dasarian.report import bulletin
from dasarian.report.views import model_view
from dasarian.store.catalog import Catalog
from dasarian.store.model import open_model
from tests.report.stations import HOSTILE_NAMES, body, dasarians, station_csv, weather


class Parsed(HTMLParser):
    """`rows` are the cells of every table's rows."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.rows, self._pieces, self._in_cell = [], set(), [], [], False
        self.feed(markup)
        self.raw_text = "".join(self._pieces)
        self.text = " ".join(self.raw_text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        if tag == "tr":
            self.rows.append([])
        self._in_cell |= tag in ("td", "th")

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self._pieces.append(data)
        if self._in_cell:
            self.rows[-1].append(" ".join(data.split()))

    def row(self, name):
        return next(row[1:] for row in self.rows if row[0] == name)


def bulletin_of(client, asked, lang="en"):
    response = client.post(f"/forecast?format=html&lang={lang}", json=asked)
    assert response.status_code == 200, response.text
    return Parsed(response.text)


def view_of(client, name, asked):
    response = client.post(f"/views/{name}", json=asked)
    assert response.status_code == 200, response.text
    return Parsed(response.json()["html"])


def test_a_made_up_season_is_found_and_said_in_both_languages(client):
    year = date.today().year
    asked = body() | {"start": f"{year}-01-01"}
    english, indonesian = bulletin_of(client, asked), bulletin_of(client, asked, "id")
    assert f"The rainy season began in Nov I {year - 1}." in english.text
    assert f"The dry season should follow around May I {year}." in english.text
    assert f"Awal musim hujan diprakirakan sekitar Nov I {year}." in indonesian.text
    # Six wet months in a row and six dry ones.
    assert "This site is in zone C3" in english.text
    assert "Synthetic" not in english.text


def test_the_bulletin_gives_the_figures_of_the_other_routes(client):
    asked = {"model": "demo", "start": "2026-01-01"}
    read = bulletin_of(client, asked)
    forecasts = client.post("/forecast", json=asked | {"totals": ["month"]}).json()["forecasts"]
    march = next(each for each in forecasts if each["variable"] == "rain")["totals"][2]
    amounts = [march["quantiles"]["0.1"], march["mean"], march["quantiles"]["0.9"], march["normal"]["smoothed_mean"]]
    assert read.row("Mar 2026") == [f"{each:.0f}" for each in amounts] + [
        f"{p:.0%}" for p in march["terciles"].values()
    ]
    maize = client.post("/plan", json=asked).json()["sites"][0]["crops"][1]
    assert read.row("Maize")[-1] == f"{(maize['best'] or maize['least_risky'])['irrigation']:.0f}"
    oldeman = client.post("/classify", json=asked | {"of": "forecast"}).json()["sites"][0]["oldeman"]
    assert f"is {oldeman['zone']} ({oldeman['probabilities'][oldeman['zone']]:.0%};" in read.text
    assert "Synthetic data" in read.text
    assert "Model demo, version 1" in read.text


def test_the_normal_beside_the_fan_is_the_smoothed_mean_of_the_years(client):
    year, rain = date.today().year, weather(dasarians())["rain"]
    read = view_of(client, "forecast", body(variables=["rain"]) | {"from_today": False})
    assert read.row("Period") == ["Low (10%)", "Mean", "High (90%)", "Normal", "Observed"]
    assert float(read.row(f"Feb II {year}")[3]) == pytest.approx(sum(rain[4::36]) / 12, rel=0.02)
    assert float(read.row(f"Dec III {year - 1}")[4]) == rain[-1]


def test_what_people_read_starts_today_and_says_how_old_the_data_are(client):
    asked, today = body(variables=["rain"]), date.today()
    asked["series"][0]["start"] = "2001-01-01"
    del asked["sites"]
    start = today.replace(day=min((today.day - 1) // 10, 2) * 10 + 1)
    assert client.post("/views/forecast", json=asked).json()["start"] == str(start)
    response = client.post("/forecast?format=html", json=asked)
    assert str(start) in response.headers["content-disposition"]
    assert re.search(r"run to 31 Dec 2012, \d+ years ago\..*too old for any tested skill", Parsed(response.text).text)


def test_the_page_and_the_bulletin_draw_the_same_charts(client):
    asked = {"model": "demo", "start": "2026-01-01"}
    views = "".join(client.post(f"/views/{name}", json=asked).json()["html"] for name in ("forecast", "season"))
    figures = re.findall("<figure>.*?</figure>", client.post("/forecast?format=html", json=asked).text, re.DOTALL)
    assert len(figures) == 4
    assert all(figure in views and "<table>" in figure for figure in figures)


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_names_stay_text(client, name):
    asked = body(name) | {"crops": [{"name": name, "base": "maize"}]}
    for read in (Parsed(client.post("/views/bulletin", json=asked).text), view_of(client, "season", asked)):
        assert name in read.raw_text
        assert not {"script", "img", "r"} & set(read.tags)
        assert not {"src", "onerror", "style"} & read.attributes


def test_what_the_data_cannot_give_is_explained(client):
    gauge = bulletin_of(client, body(variables=["rain"]))
    assert "ET0 is estimated, not measured" in gauge.text
    nowhere = body(variables=["rain"]) | {"sites": None}
    assert "A planting calendar needs the site's latitude" in bulletin_of(client, nowhere).text
    planned = view_of(client, "season", body(variables=["rain"]) | {"et0": [4] * 12})
    assert re.search("Best plan.*ET0 was given, not measured here: 1,46[04] mm", planned.text)
    assert "and these data are monthly" in bulletin_of(client, _monthly(body(variables=["rain"]))).text
    monthly = _monthly(body(variables=["rain", "temperature_min", "temperature_max"]))
    assert "dates within a month are rough" in bulletin_of(client, monthly).text
    assert "Planting" not in bulletin_of(client, body(variables=["temperature_max"])).text
    assert "Weather bulletin" in bulletin_of(client, {"model": "demo-hourly"}).text


def test_no_date_is_named_for_a_crop_that_always_fails(client):
    read = view_of(
        client,
        "season",
        body(variables=["rain"])
        | {"et0": [4] * 12, "crops": [{"name": "year-long", "base": "paddy", "stages": [90] * 4}], "failure_below": 90},
    )
    assert read.row("year-long") == ["No safe date", "–", "–", ">99%", "–"]


def _with_temperatures(means):
    """Ample rain in every dasarian, so that only cold can fail a crop."""
    dates = dasarians()
    given = {"rain": [100 + i % 7 for i in range(len(dates))]}
    given["temperature"] = [means[each.month - 1] + i % 5 / 10 for i, each in enumerate(dates)]
    series = [{"site": "farm", "variable": name, "start": str(dates[0]), "values": row} for name, row in given.items()]
    return {"series": series, "et0": [3] * 12, "crops": ["soybean"], "start": f"{date.today().year}-01-01"}


def test_cold_is_not_blamed_on_water(client):
    year = date.today().year
    winter = view_of(client, "season", _with_temperatures([-5] * 4 + [20] * 5 + [-5] * 3))
    assert winter.rows[-36] == [f"Jan I {year}", ">99% (cold >99%)", "–"]
    assert winter.rows[-21][:2] == [f"Jun I {year}", "<1%"]
    assert "× Too cold" in winter.text
    asked = _with_temperatures([4] * 12) | {"water_supply": 500}
    tundra = Parsed(client.post("/views/bulletin", json=asked).text)
    assert tundra.row("Soybean") == ["Too cold", "–", "–", ">99%", "–"]
    assert "more water would not help" in tundra.text
    assert "too cold" not in view_of(client, "season", _with_temperatures([25] * 12)).text.lower()
    assert (
        "cold and heat were not checked" in view_of(client, "season", body(variables=["rain"]) | {"et0": [4] * 12}).text
    )


@pytest.mark.parametrize(("family", "named"), [("outlook", True), ("climatology", False)])
def test_an_index_is_named_only_if_the_forecast_used_it(client, family, named):
    first = dasarians()[0]
    index = {"name": "nino34", "start": str(first), "values": [math.sin(month / 7) for month in range(144)]}
    asked = body(variables=["rain"]) | {"indices": [index], "family": family, "start": f"{first.year + 12}-01-01"}
    book = openpyxl.load_workbook(io.BytesIO(client.post("/forecast?format=xlsx", json=asked).content))
    for text in (bulletin_of(client, asked).text, " ".join(line for (line,) in book["About"].values)):
        assert (f"Niño 3.4 (Dec {first.year + 11})" in text, "No El Niño" in text) == (named, not named)


def test_an_hourly_bulletin_lists_each_hour(client):
    asked = {"model": "demo-hourly", "start": "2026-01-01T00:00"}
    forecasts = {each["variable"]: each for each in client.post("/forecast", json=asked).json()["forecasts"]}
    mean, (low, _, high) = forecasts["temperature"]["mean"], forecasts["temperature"]["quantiles"].values()
    last = bulletin_of(client, asked).rows[-1]
    assert last[:2] == ["1 Jan 2026 23:00", f"{mean[-1]:.1f} ({low[-1]:.1f} … {high[-1]:.1f})"]


def test_the_model_view_says_what_training_left_out(cli, tmp_path):
    (tmp_path / "in.csv").write_text("\n".join(station_csv("old").splitlines() + station_csv("new").splitlines()[-9:]))
    assert cli("train", tmp_path / "in.csv", "--name", "two", "--family", "outlook", "--artifacts", tmp_path)[0] == 0
    catalog = Catalog(tmp_path)
    model = open_model(catalog.version("two"))
    metrics = replace(stored_backtest(BacktestRequest(), model), notes=["The slow families were left out."])
    read = Parsed(model_view(listed(catalog, "two"), model.manifest, metrics, Wording(Language.ENGLISH)))
    assert "The slow families were left out." in read.text
    assert "this series has 9" in read.row("new")[-1]


def _monthly(asked):
    return asked | {"step": "month", "series": [each | {"step": "dasarian"} for each in asked["series"]]}


def test_each_site_has_a_sheet_up_to_a_limit(client, monkeypatch):
    assert bulletin_of(client, {"model": "demo-network"}).tags.count("article") == 4
    monkeypatch.setattr(bulletin, "MAX_SITES", 3)
    assert client.post("/forecast?format=html", json={"model": "demo-network"}).status_code == 413


def test_one_command_goes_from_a_file_to_a_bulletin(cli, tmp_path):
    (tmp_path / "farm.csv").write_text(station_csv())
    flags = ["--output", tmp_path / "b.html", "--lang", "id", "--crop", "groundnut"]
    assert cli("forecast", tmp_path / "farm.csv", *flags)[0] == 0
    read = Parsed((tmp_path / "b.html").read_text(encoding="utf-8"))
    assert "Pola tanam terbaik: kacang tanah tadah hujan mulai" in read.text
