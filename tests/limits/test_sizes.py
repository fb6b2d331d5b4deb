"""Each limit in docs/operations.md that a request can reach, at its edge."""

import random
from datetime import date, timedelta

import pytest
import shapely

from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.space import shapes
from dasarian.jobs.add import room
from dasarian.jobs.forecaster import Forecaster
from dasarian.quality import observations
from tests.limits.bodies import AREA, DAILY, DAYS, HERE, NETWORK, PLACE, SPAN, STATION, WINDOW, polygon


def places(count):
    return [{"name": f"farm-{n}", **HERE} for n in range(count)]


def features(count):
    return {"type": "FeatureCollection", "features": [AREA] * count}


def circle(count):
    return list(shapely.Point(116.2, -8.7).buffer(0.1, quad_segs=count // 4).exterior.coords)[:-1]


def sources(count):
    return [SPAN | {"source": f"centre-{n}", "anomaly": 1} for n in range(count)]


def dasarians(count):
    """So many current spans, of 36 from each source."""
    starts = [date(2026 + n // 36, n // 3 % 12 + 1, n % 3 * 10 + 1) for n in range(37)]
    spans = [{"start": str(starts[n]), "end": str(starts[n + 1] - timedelta(1))} for n in range(36)]
    return [source | span for source in sources(60) for span in spans][:count]


def ending(days):
    return {"end": str(date(2025, 12, 31) + timedelta(days))}


def before(days):
    return str(date(2026, 1, 1) - timedelta(days))


SPELLS = DAILY | {"dry_spells": [10]}
FILES = DAILY | {"crop_model": "apsim", "samples": 1}
SCHEME = STATION | {"hectares": 900, "supply": [900] * 36}
ONE = STATION | {"horizon": 1}
EDGES = {
    "places": ("/forecast", 20_000, lambda n: ONE | {"places": places(n), "only": ["farm-0"]}),
    "columns": ("/forecast", 50, lambda n: ONE | {"places": [PLACE | {"columns": {f"c{at}": "" for at in range(n)}}]}),
    "areas": ("/forecast", 10_000, lambda n: ONE | {"areas": features(n), "only": ["area"]}),
    "members": ("/forecast", 1000, lambda n: STATION | {"guidance": [SPAN | {"members": [700] * n}]}),
    "sources": ("/forecast", 100, lambda n: STATION | {"guidance": sources(n)}),
    "spans": ("/forecast", 2000, lambda n: STATION | {"guidance": dasarians(n)}),
    "span's days": ("/forecast", 366, lambda n: STATION | {"guidance": [SPAN | ending(n) | {"anomaly": 1}]}),
    "paths": ("/forecast", 500, lambda n: DAILY | {"daily": True, "samples": n, "horizon": 1}),
    "spells": ("/forecast", 20, lambda n: DAILY | {"dry_spells": list(range(1, n + 1)), "horizon": 3}),
    "windows": ("/forecast", 50, lambda n: SPELLS | {"windows": [WINDOW] * n}),
    "days before a window": ("/forecast", 731, lambda n: SPELLS | {"windows": [WINDOW | {"start": before(n)}]}),
    "days before a file": ("/weather?format=zip", 731, lambda n: FILES | {"since": before(n)}),
    "groups": ("/scheme", 12, lambda n: SCHEME | {"groups": n}),
    "patterns": ("/scheme", 8, lambda n: SCHEME | {"patterns": [["maize"]] * n}),
}


@pytest.mark.parametrize("name", EDGES)
def test_the_limit_is_taken_and_one_more_is_refused(client, name):
    path, most, body = EDGES[name]
    taken, refused = (client.post(path, json=body(count)) for count in (most, most + 1))
    assert taken.status_code == 200, taken.text
    assert refused.status_code in (413, 422)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/forecast", NETWORK | {"daily": True, "samples": 500, "horizon": 360, "places": places(11)}),
        ("/weather?format=zip", FILES | {"samples": 500, "horizon": 144}),
        ("/plan", STATION | {"places": places(201)}),
        ("/models/demo/issued", STATION | {"places": places(556), "horizon": 360}),
    ],
)
def test_an_answer_that_is_too_large_is_refused_before_any_forecast(writer, monkeypatch, path, body):
    monkeypatch.delattr(Forecaster, "predict")
    assert writer.post(path, json=body).status_code == 413


def test_outlines_have_so_many_points_in_all(monkeypatch):
    monkeypatch.setattr(shapes, "MAX_VERTICES", 10)
    assert len(shapes.shapes_of(features(2), "areas")) == 2
    with pytest.raises(TooLargeError):
        shapes.shapes_of(features(3), "areas")


@pytest.mark.parametrize("count", [40, 400])
def test_an_outline_whose_points_are_out_of_order_is_refused(count):
    tangle = polygon(random.Random(1).sample(circle(count), count))["geometry"]
    for geometry in (tangle, {"type": "GeometryCollection", "geometries": [tangle]}):
        with pytest.raises(InputError, match="in their order"):
            shapes.shapes_of(geometry, "areas")


def test_an_outline_with_a_few_slips_is_mended():
    ring = circle(400)
    for at in range(0, 400, 10):
        ring[at], ring[at + 1] = ring[at + 1], ring[at]
    (shape,) = shapes.shapes_of(polygon(ring), "areas")
    assert shape.geometry.area == pytest.approx(3.14 * 0.1**2, rel=0.01)


def test_a_gauge_that_is_too_new_to_forecast_leaves_the_places_around_it_as_they_were(writer):
    bodies = [ONE | {"places": [PLACE | {"latitude": -8.65}]}, ONE | {"areas": AREA}]
    earlier = [writer.post("/forecast", json=body).json()["forecasts"] for body in bodies]
    gauge = {"name": "new", **HERE, "latitude": -8.65}
    batch = {"network": {"start": "2025-12-01", "sites": [gauge], "values": [[40], [50]]}}
    assert writer.post("/models/demo/observations", json=batch).json()["added"] == 2
    assert [writer.post("/forecast", json=body).json()["forecasts"] for body in bodies] == earlier


def test_batches_cannot_add_up_to_more_guidance_than_a_forecast_takes(writer):
    *most, last = dasarians(2001)
    assert writer.post("/models/demo/observations", json={"guidance": most}).json()["added"] == 2000
    assert writer.post("/models/demo/observations", json={"guidance": [last]}).status_code == 413
    assert writer.post("/forecast", json=STATION).status_code == 200


def test_rows_count_with_the_gaps_between_them(client, monkeypatch):
    monkeypatch.setattr(observations, "MAX_VALUES", 36_525)
    rows = [{"time": time, "site": "a", "rain": 1} for time in ("1925-12-31", "2025-12-30", "2025-12-31")]
    assert client.post("/forecast", json={"records": rows}).json()["code"] == "posted.too_long"


def test_rows_name_no_more_sites_than_series_may(client):
    rows = [{"time": "2025-12-31", "site": f"g{n}", "rain": 1} for n in range(20_001)]
    assert client.post("/forecast", json={"records": rows}).status_code == 413


def test_a_model_that_is_full_refuses_more_and_still_takes_corrections(writer, monkeypatch):
    monkeypatch.setattr(room, "MAX_PERIODS", 10)
    monkeypatch.setattr(room, "MAX_GUIDANCE_ROWS", 2)

    def add(start=None, *values, **body):
        body |= {"series": [DAYS | {"start": start, "values": values}]} if start else {}
        answer = writer.post("/models/demo-daily/observations", json=body).json()
        return answer.get("code") or answer["batch"]

    assert [add("2026-01-01", 5, 6), add("2026-01-11", 7), add("2026-01-10", 7)] == [1, "add.no_room", 2]
    assert add("2026-01-02", 9, 8) == 3
    assert [add(guidance=[each]) for each in sources(3)] == [4, 5, "add.no_room_for_guidance"]
    (kept,) = writer.get("/models/demo-daily/observations?added=true").json()["series"]
    assert kept["values"] == [5, 9, 8, *[None] * 6, 7]


def test_too_many_uploads_are_too_much_data(client):
    assert client.post("/read", files=[("files", ("a.csv", "x"))] * 1001).status_code == 413
