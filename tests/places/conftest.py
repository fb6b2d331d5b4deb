from dataclasses import replace
from datetime import date

import pytest

import dasarian
from dasarian.core import periods
from dasarian.core.synthetic_network import province
from dasarian.store.versions import Store
from training.demo import with_days
from training.run import train

PROVINCE = province(date(2026, 1, 1))
FARM = {"name": "farm", "latitude": -8.62, "longitude": 116.1}


def posted(panel):
    """A request's fields."""
    series = [each.trimmed() for each in panel.series]
    return {
        "series": [
            {"site": s.site, "variable": s.variable, "start": periods.label(s.step, s.start), "values": s.values}
            for s in series
        ],
        "sites": [vars(panel.sites[name]) for name in dict.fromkeys(each.site for each in series)],
    }


def box(name, west, south, east, north):
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    return {"type": "Feature", "properties": {"name": name}, "geometry": {"type": "Polygon", "coordinates": [ring]}}


def collection(*features):
    return {"type": "FeatureCollection", "features": list(features)}


@pytest.fixture(scope="session")
def province_store(tmp_path_factory):
    root = tmp_path_factory.mktemp("province")
    days = with_days(PROVINCE.with_series(PROVINCE.series[:12])).days
    train(replace(PROVINCE, days=days), Store(root), "province", families=["outlook"], synthetic=True, jobs=1)
    return root


@pytest.fixture(scope="session")
def ask(province_store):
    def run(job="forecast", **fields):
        return getattr(dasarian, job)(model="province", artifacts=province_store, start="2026-01-01", **fields)

    return run
