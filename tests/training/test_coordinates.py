"""Training with coordinates, and with keywords that belong to the reader."""

import pytest

import dasarian
from tests.routine.gauges import TRAINED_UNTIL, rain_between


@pytest.fixture
def gauge(tmp_path, monkeypatch):
    monkeypatch.setenv("DASARIAN_ARTIFACTS", str(tmp_path / "store"))
    monkeypatch.delenv("DASARIAN_DATABASE_URL", raising=False)
    rain_between("2017-01-01", TRAINED_UNTIL, ["north"]).to_csv(file := tmp_path / "rain.csv", index=False)
    return file


def place():
    (site,) = dasarian.monitor(model="one").sites
    return site.latitude, site.longitude


def test_a_gauge_keeps_its_coordinates_and_can_be_given_others_when_trained_again(gauge, cli):
    asked = ("--name", "one", "--family", "outlook", "--jobs", 1)
    assert cli("train", gauge, *asked, "--latitude", -6, "--longitude", 106, "--elevation", 25)[0] == 0
    assert place() == (-6, 106)
    assert dasarian.plan(model="one", crops=["maize"]).sites[0].et0.method == "estimated"
    (site,) = dasarian.train(name="one", latitude=-7, jobs=1).sites
    assert (place(), site.elevation) == ((-7, 106), 25)


def test_several_gauges_are_not_put_on_one_spot(gauge):
    with pytest.raises(dasarian.InputError, match="all 3 sites on one spot"):
        dasarian.train(rain_between("2017-01-01", TRAINED_UNTIL), name="net", latitude=-6, longitude=106)


@pytest.mark.parametrize("keyword", [{"variable": "rain"}, {"date_order": "dmy"}, {"sites": "sites.csv"}])
def test_a_keyword_of_the_reader_points_to_it(gauge, keyword):
    (name,) = keyword
    with pytest.raises(dasarian.InputError, match=rf"dasarian.forecast\(dasarian.read\(data, {name}="):
        dasarian.forecast(gauge, **keyword)
    with pytest.raises(dasarian.InputError, match=r"dasarian.train\(dasarian.read"):
        dasarian.train(gauge, name="one", **keyword)
