"""The main path in Firefox."""

import shutil

import pytest

from tests.page.firefox import eventually, running
from tests.page.records import YEAR
from tests.report.stations import station_csv

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="there is no firefox on PATH")
ENTER = "\ue007"


def test_from_a_file_to_a_bulletin_and_across_the_map(address, tmp_path):
    (file := tmp_path / "farm.csv").write_text(station_csv(latitude=None))
    with running(PROGRAM, tmp_path) as firefox:
        firefox.send("browsingContext.navigate", context=firefox.tab, url=f"{address}#year?model=demo-network")
        firefox.click('#map [data-site="synthetic-north"]')
        assert firefox.text(".subject strong") == "synthetic-north"
        firefox.click("#map .ground > rect")
        assert firefox.text(".subject strong").startswith("Point -8.")

        firefox.click("#tab-data")
        firefox.find("#to-start")
        firefox.send("input.setFiles", context=firefox.tab, element=firefox.find("#files"), files=[str(file)])
        assert "Files: 1. Sites: 1. Series: 3." in firefox.text("#reading section")
        firefox.click("#tab-plant")
        firefox.click("#recent > summary")
        firefox.type("#typed", f"date;rain{ENTER}{YEAR - 1}-12-11;123,5{ENTER}{YEAR - 1}-12-21;1l2")
        firefox.click("#use-typed")
        assert "Values taken: 1. Refused: 1." in firefox.text("#typed-result .report")
        firefox.click("#view .notice button")
        firefox.type("#latitude", "-8")
        firefox.click("#download-html")
        bulletin = eventually(
            lambda: "".join(each.read_text("utf-8") for each in tmp_path.glob("dasarian-farm-*.html"))
        )
        assert "Best plan" in bulletin
        assert "Best plan" in firefox.text("#view")
        assert firefox.errors == []
