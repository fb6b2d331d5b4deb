"""Each file, read back by another library, holds the numbers of the JSON answer."""

import csv
import io
import json
import re
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xarray as xr

from dasarian.jobs.forecast import job
from dasarian.report import formats, output
from tests.report.stations import HOSTILE_NAMES, body, station_csv

ASKED = {"model": "demo", "totals": ["month", "year"], "thresholds": {"rain": [200]}, "samples": 2}


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.text, newline="")))


def test_csv_holds_every_figure_of_the_answer(client):
    rain = next(each for each in client.post("/forecast", json=ASKED).json()["forecasts"] if each["variable"] == "rain")
    rows = [row for row in rows_of(client.post("/forecast?format=csv", json=ASKED)) if row["variable"] == "rain"]
    periods, totals = rows[:36], rows[36:]
    assert [row["date"] for row in periods] == rain["dates"]
    assert [row["end"] for row in periods[3:6]] == ["2026-02-10", "2026-02-20", "2026-02-28"]
    for column, expected in {
        "mean": rain["mean"],
        "q0.9": rain["quantiles"]["0.9"],
        "path_2": rain["samples"][1],
    }.items():
        assert [float(row[column]) for row in periods] == expected
    assert len(totals) == 13
    for row, total in zip(totals, rain["totals"], strict=True):
        assert (row["kind"], float(row["q0.1"])) == (total["kind"], total["quantiles"]["0.1"])
        assert float(row["normal"]) == total["normal"]["mean"]
        assert float(row["p_below"]) == total["terciles"]["below"]
        assert float(row["p_over_200"]) == total["exceedance"][0]["probability"]
    assert {(row["model"], row["version"], row["synthetic"]) for row in rows} == {("demo", "1", "True")}


def test_the_workbook_has_numbers_and_dates_in_the_asked_language(client):
    first = client.post("/forecast", json=ASKED).json()["forecasts"][0]
    book = openpyxl.load_workbook(io.BytesIO(client.post("/forecast?format=xlsx&lang=id", json=ASKED).content))
    assert book.sheetnames == ["Prakiraan", "Jumlah", "Keandalan", "Keterangan"]
    label, header, *rows = book["Prakiraan"].values
    assert label[0].startswith("Data sintetis")
    assert header[:6] == ("Lokasi", "Unsur", "Satuan", "Dari", "Sampai", "Rata-rata")
    assert rows[0][1:5] == ("Kelembapan", "%", datetime(2026, 1, 1), datetime(2026, 1, 10))
    assert [row[5] for row in rows[:36]] == first["mean"]
    assert len(rows) == 5 * 36
    _, header, january, *_ = book["Jumlah"].values
    assert january[header.index("Tersil atas")] == first["totals"][0]["terciles"]["above"]


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_a_name_stays_text_in_cells_and_headers(client, name):
    asked = body(name, ["rain"]) | {"totals": [{"name": "=2+2", "start": "2100-01-01", "end": "2100-02-01"}]}
    asked |= {"start": "2100-01-01"}
    as_csv, as_book = (client.post(f"/forecast?format={kind}", json=asked) for kind in ("csv", "xlsx"))
    rows = rows_of(as_csv)
    assert {row["site"] for row in rows} == {f"'{name}" if name[0] in "=@" else name}
    assert (len(rows), rows[-1]["name"]) == (37, "'=2+2")
    book = openpyxl.load_workbook(io.BytesIO(as_book.content))
    assert openpyxl.utils.escape.unescape(book["Forecast"]["A2"].value) == name
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f" or cell.hyperlink]
    for response in (as_csv, as_book):
        assert re.fullmatch(r'attachment; filename="[a-z0-9-]+\.(csv|xlsx)"', response.headers["content-disposition"])


@pytest.mark.parametrize(("query", "field"), [("format=pdf", "format"), ("format=csv&lang=fr", "lang")])
def test_an_unknown_format_or_language_is_refused(client, query, field):
    response = client.post(f"/forecast?{query}", json={"model": "demo"})
    assert (response.status_code, response.json()["field"]) == (422, field)


def test_a_workbook_past_its_limit_is_refused(client, monkeypatch):
    monkeypatch.setitem(formats.MOST_NUMBERS, "xlsx", 100)
    assert client.post("/forecast?format=xlsx", json={"model": "demo"}).status_code == 413


@pytest.fixture
def write(cli, store, tmp_path):
    def run(model, name, *flags):
        code, _, errors = cli("forecast", "--model", model, "--artifacts", store, "--output", tmp_path / name, *flags)
        assert code == 0, errors
        return tmp_path / name

    return run


def test_the_command_writes_what_the_route_answers(client, write):
    assert write("demo", "a.csv").read_bytes() == client.post("/forecast?format=csv", json={"model": "demo"}).content
    assert json.loads(write("demo", "a.JSON").read_text()) == client.post("/forecast", json={"model": "demo"}).json()


@pytest.mark.parametrize("model", ["demo-network", "demo-hourly"])
def test_parquet_and_netcdf_hold_every_site_when_written_in_pieces(client, write, monkeypatch, model):
    monkeypatch.setattr(job, "NUMBERS_IN_PART", 1)
    forecasts = client.post("/forecast", json={"model": model, "samples": 2}).json()["forecasts"]
    table = pd.read_parquet(write(model, "a.parquet"))
    assert len(table) == sum(len(each["dates"]) for each in forecasts)
    assert table["synthetic"].all()
    with xr.open_dataset(write(model, "a.nc", "--samples", 2)) as grid:
        assert grid.attrs["synthetic"] == "true"
        for each in forecasts:
            own, dates = grid.sel(site=each["site"]), pd.to_datetime(each["dates"]).tolist()
            rows = table[(table["site"] == each["site"]) & (table["variable"] == each["variable"])]
            assert pd.to_datetime(rows["date"]).tolist() == pd.to_datetime(own["time"].values).tolist() == dates
            assert rows["q0.9"].tolist() == each["quantiles"]["0.9"]
            high = own[f"{each['variable']}_quantiles"].sel(quantile=0.9)
            np.testing.assert_allclose(high, each["quantiles"]["0.9"], rtol=1e-6)
            np.testing.assert_allclose(own[f"{each['variable']}_paths"], each["samples"], rtol=1e-6)


def test_a_site_without_a_forecast_is_a_gap_in_netcdf(cli, tmp_path):
    whole = {site: station_csv(site).splitlines() for site in "abc"}
    (tmp_path / "in.csv").write_text("\n".join(whole["a"] + whole["b"][-9:] + whole["c"][1:]))
    _, _, errors = cli("forecast", tmp_path / "in.csv", "--output", tmp_path / "out.nc")
    assert "3 series could not be forecast" in errors
    with xr.open_dataset(tmp_path / "out.nc") as grid:
        known = dict(zip(grid["site"].values, grid["rain_mean"].notnull().sum("time").values, strict=True))
        assert known == {"a": 36, "b": 0, "c": 36}


def test_a_missing_extra_is_named(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(output, "find_spec", lambda name: None)
    code, _, errors = cli("forecast", "--model", "demo", "--output", tmp_path / "a.parquet")
    assert code == 1
    assert 'pip install ".[parquet]"' in errors


def test_an_input_is_never_overwritten(cli, tmp_path):
    (folder := tmp_path / "data").mkdir()
    (station := folder / "farm.csv").write_text(station_csv())
    (sites := tmp_path / "sites.csv").write_text("site,latitude\nfarm,-8\n")
    (link := tmp_path / "link.csv").symlink_to(station)
    before = station.read_bytes(), sites.read_bytes()
    for given, target in [(station, station), (folder, station), (link, station), (station, link), (station, sites)]:
        code, _, errors = cli("forecast", given, "--sites", sites, "--output", target)
        assert code == 1
        assert "is one of the inputs" in errors
    assert (station.read_bytes(), sites.read_bytes()) == before


def test_a_failed_run_leaves_the_earlier_file_and_nothing_else(cli, tmp_path):
    (short := tmp_path / "short.csv").write_text("\n".join(station_csv().splitlines()[:20]))
    (earlier := tmp_path / "out.csv").write_text("earlier")
    assert cli("forecast", short, "--output", earlier)[0] == 1
    assert earlier.read_text() == "earlier"
    assert set(tmp_path.iterdir()) == {short, earlier}
