"""The page's workbooks, as LibreOffice Calc reads them."""

import csv
import io
import shutil
import subprocess

import openpyxl
import pytest

from tests.report.stations import body

PROGRAM = shutil.which("soffice")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="there is no LibreOffice on PATH")
# Commas, quotes and UTF-8; the cells' values and not their looks; a file for every sheet.
AS_CSV = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,false,false,false,false,-1"
NAME = "=1+1"


def same(cell, read):
    if isinstance(cell, bool) or not isinstance(cell, int | float | str):
        return (cell is None) == (read == "")
    if isinstance(cell, str):
        return cell == read
    return float(read.removesuffix("%")) / (100 if read.endswith("%") else 1) == pytest.approx(cell, rel=1e-6)


def test_calc_opens_every_workbook_and_finds_every_cell(client, tmp_path):
    asked = {name: body(NAME) for name in ("classify", "plan", "monitor")}
    asked["forecast"] = body(NAME) | {"totals": ["month"], "backtest": True}
    asked["scheme"] = body(NAME) | {"hectares": 900, "groups": 3, "supply": [900] * 36}
    books = {name: client.post(f"/{name}?format=xlsx&lang=id", json=each).content for name, each in asked.items()}
    for name, content in books.items():
        (tmp_path / f"{name}.xlsx").write_bytes(content)
    own_profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [PROGRAM, own_profile, "--headless", "--convert-to", AS_CSV, *(f"{name}.xlsx" for name in books)]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    cells = []
    for name, content in books.items():
        for sheet in openpyxl.load_workbook(io.BytesIO(content)):
            with (tmp_path / f"{name}-{sheet.title}.csv").open(encoding="utf-8", newline="") as file:
                for written, read in zip(sheet.values, csv.reader(file), strict=True):
                    cells += zip(written, read, strict=True)
    assert (NAME, NAME) in cells
    assert len(cells) > 2000
    assert [pair for pair in cells if not same(*pair)] == []
