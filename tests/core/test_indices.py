import threading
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
