import threading
from datetime import date, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from dasarian.core import periods
from dasarian.core.errors import InputError
from dasarian.reading.indices import parse_indices, read_indices
from dasarian.store.indices import SavedIndices

NINO = (
    "Date,  NINA34  missing value -99.99\n"
    "2024-01-01,  1.500\n2024-02-01,-99.99\n2024-03-01,  1.0\n2024-04-01,-9999.000\n"
)
DMI = "Date, DMI HadISST1.1  missing value -9999\n2024-01-01,  0.25\n2024-02-01,-9999.000\n"


def last_month(index):
    return periods.label(index.step, index.end - 1)


@pytest.mark.parametrize(
    "text",
    [
        NINO,
        "\ufeffMy indices\r\n\r\nMonth;Niño 3.4\r\n2024-03;1,0\r\n2024-01;1,5\r\n;\r\n",
        "date\tdmi\tNINO34\n2024/01/15\t0.1\t1.5\n2024/02/15\t0.1\t\n2024/03/15\t0.1\t1\n",
        "nino34,Date\n1.5,1/1/2024\n,2/1/2024\n1,3/1/2024\n",
        "Year,Month,Nino3.4\n2024,Jan,1.5\n2024,Mar,1\n",
        " SEAS  YR   TOTAL   ANOM\n  NDJ 2023  28.0   1.50\n  JFM 2024  27.9   1.00\n",
    ],
)
def test_layouts(text):
    index = parse_indices(text.encode(), "file")["nino34"]
    np.testing.assert_array_equal(index.values, [1.5, np.nan, 1.0])
    assert last_month(index) == "2024-03-01"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("date,rain\n2024-01,1\n2024-02,1", "No ocean index"),
        ("date,nino34\n2024-01,27.3", "Give anomalies"),
        ("date,nino34\n2024-01,1\n2024-01,2", "two values"),
        ("date,nino34\n03/02/2024,1", "order of day and month"),
        ("date,nino34\n2024-01,1\n2024-02,warm", "row 3"),
        ("date,nino34\n2024-01,1,5", "more cells"),
    ],
)
def test_bad_files_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_indices(text.encode(), "file")


def test_a_later_file_adds_newer_values(tmp_path):
    (tmp_path / "noaa.csv").write_text(NINO)
    (tmp_path / "mine.csv").write_text("date,nino34\n2024-04,0.7\n")
    assert read_indices([tmp_path / "noaa.csv", tmp_path / "mine.csv"])["nino34"].values[-2:].tolist() == [1, 0.7]


def test_noaas_own_files(shared):
    folder = shared / "data" / "indices"
    indices = read_indices([folder / "dmi.had.long.csv", folder / "nino34.long.anom.csv"])
    assert {name: last_month(index) for name, index in indices.items()} == {"dmi": "2025-04-01", "nino34": "2025-08-01"}


@pytest.fixture
def mirror(tmp_path):
    folder = tmp_path / "mirror"
    folder.mkdir()
    (folder / "nino34.long.anom.csv").write_text(NINO)
    (folder / "dmi.had.long.csv").write_text(DMI)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("fault", [None, "<html>Down for maintenance</html>", NINO[:61]])
def test_a_failed_update_keeps_the_last_good_copy(cli, mirror, tmp_path, fault):
    (folder, url), saved = mirror, SavedIndices(tmp_path / "store")
    update = ("indices", "update", "--artifacts", tmp_path / "store", "--source", url)
    assert saved.current() == {}
    assert cli(*update)[0] == 0

    (folder / "dmi.had.long.csv").write_text(DMI.replace("-9999.000", "0.4"))
    nino = folder / "nino34.long.anom.csv"
    nino.write_text(fault) if fault else nino.unlink()
    code, _, error = cli(*update)
    assert code == 1
    assert "nino34 was not updated" in error
    assert {name: last_month(each) for name, each in saved.current().items()} == {
        "nino34": "2024-03-01",
        "dmi": "2024-02-01",
    }


def test_a_damaged_copy_is_passed_over_and_replaced(mirror, tmp_path):
    saved = SavedIndices(tmp_path)
    saved.path.write_text('{"nino34":[0,[0.1,')
    assert saved.current() == {}
    assert saved.update(mirror[1]) == {}
    assert set(saved.current()) == {"nino34", "dmi"}


def monthly(first_year, values):
    return "Date,NINA34\n" + "".join(f"{first_year + n // 12}-{n % 12 + 1:02}-01,{v}\n" for n, v in enumerate(values))


def test_a_short_download_never_replaces_a_long_index(mirror, tmp_path):
    (folder, url), saved = mirror, SavedIndices(tmp_path)
    (folder / "nino34.long.anom.csv").write_text(monthly(2000, [0.5] * 240))
    assert saved.update(url) == {}
    (folder / "nino34.long.anom.csv").write_text(monthly(2019, [1.5] * 24))
    assert "lacks 228 months" in saved.update(url)["nino34"]
    assert saved.current()["nino34"].values.tolist() == [0.5] * 240
    (folder / "nino34.long.anom.csv").write_text(monthly(2000, [-99.99] + [0.6] * 240))
    assert saved.update(url) == {}
    assert saved.current()["nino34"].values.tolist() == [0.5] + [0.6] * 240


def weekly(first, anomalies):
    days = (date.fromisoformat(first) + timedelta(weeks=n) for n in range(len(anomalies)))
    rows = (
        f" {day:%d%b%Y}".upper() + f"     20.6-0.1     24.8 3.0     26.5{value:4.1f}     28.3-0.3\n"
        for day, value in zip(days, anomalies, strict=True)
    )
    head = " Weekly SST data\n\n    Nino1+2      Nino3        Nino34        Nino4\n Week          SST SSTA\n"
    return head + "".join(rows)


def test_weeks_become_months_by_their_days():
    # January 2024 has four whole weeks and three days of the fifth. February has only 11 days.
    index = parse_indices(weekly("2024-01-04", [-1, -1, -1, -1, 2.1, 3]).encode(), "file")["nino34"]
    assert (last_month(index), index.values.tolist()) == ("2024-01-01", [-0.7])
    with pytest.raises(InputError, match="Row 6 is not a week"):
        parse_indices(weekly("2024-01-04", [1, 1])[:-9].encode(), "file")


YEARS = " 2023 2024\n 2023" + " 0.10" * 12 + "\n 2024 -0.50" + " -99.99" * 11 + "\n -99.99\n TSAa\n NOAA/PSL\n"


def test_a_row_a_year():
    index = parse_indices(YEARS.replace("\n", "\r\n").encode(), "download.txt")["tsa"]
    assert (last_month(index), index.values.tolist()) == ("2024-01-01", [0.1] * 12 + [-0.5])
    for text, cause in ((YEARS[:90], "cut short"), (YEARS.replace("TSAa", "PDO"), "nino34, dmi, tna, tsa")):
        with pytest.raises(InputError, match=cause):
            parse_indices(text.encode(), "download.txt")


def test_the_weekly_file_carries_the_monthly_one_on_until_that_catches_up(mirror, tmp_path):
    (folder, url), saved = mirror, SavedIndices(tmp_path)
    (folder / "nino34.long.anom.csv").write_text(monthly(2022, [0.5] * 24))
    (folder / "wksst9120.for").write_text(weekly("2021-12-30", [0.3] * 105 + [1.3] * 9))
    (folder / "tsa.data").write_text(YEARS)
    assert saved.update(url) == {}
    assert list(saved.current()) == ["nino34", "dmi", "tsa"]
    assert saved.current()["nino34"].values[-3:].tolist() == [0.5, 1.5, 1.5]
    (folder / "nino34.long.anom.csv").write_text(monthly(2022, [0.5] * 24 + [1.5, 1.4]))
    (folder / "tsa.data").unlink()
    assert list(saved.update(url)) == ["tsa"]
    assert saved.current()["nino34"].values[-3:].tolist() == [0.5, 1.5, 1.4]


def test_noaas_other_layouts(shared):
    indices = read_indices([shared / "data" / "indices" / name for name in ("tna.data", "tsa.data", "wksst9120.for")])
    assert (indices["tna"].values[0], last_month(indices["tsa"])) == (0.16, "2024-08-01")
    assert (indices["nino34"].start, last_month(indices["nino34"])) == (11 * 12 + 8, "2026-07-01")
