"""A sound body for each job, with many of its fields, on the tests' store. Damaged ones must never give a 500."""

from hypothesis import strategies as st

from tests.limits.damage import damaged_json

START = {"start": "2026-01-01"}
STATION, DAILY, NETWORK = ({"model": name, **START} for name in ("demo", "demo-daily", "demo-network"))
SITE = "synthetic-station"
WINDOW = {"name": "sowing", "start": "2026-01-01", "end": "2026-02-28"}
DAYS = {"site": SITE, "variable": "rain", "step": "day", "start": "2025-12-21", "values": [0, 12.5, None, 3]}
SPAN = {"source": "centre", "site": SITE, "variable": "rain", "issued": "2025-12-20", **START, "end": "2026-03-31"}
GUIDANCE = [
    SPAN | {"members": [700, 900]},
    SPAN | {"source": "office", "terciles": {"below": 50, "normal": 30, "above": 20}},
    SPAN | {"site": "ocean", "variable": "nino34", "end": "2026-01", "anomaly": 1},
]
CROP = {"name": "bean", "base": "maize", "kc": [0.4, 1.1, 0.4], "stages": [10, 20, 25, 10], "root_depth": 1, "ky": 1}
HERE = {"latitude": -8.7, "longitude": 116.2}
PLACE = {"name": "farm", **HERE, "elevation": 100, "columns": {"district": "a"}}
FARM = PLACE | {"crops": ["maize", CROP], "soil": "loam", "water_supply": 100, "planted": "2026-01-11"}


def polygon(ring, name="area"):
    geometry = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
    return {"type": "Feature", "properties": {"name": name}, "geometry": geometry}


AREA = polygon([[116.1, -8.8], [116.3, -8.8], [116.3, -8.6], [116.1, -8.6]])
_FLOW = {"site": "river", "variable": "river_flow", "start": "2020-01-01", "values": [1, 2, 3] * 72}
_SCHEME = {"groups": [400, 300], "patterns": [{"crops": ["paddy", CROP], "share": 2}], "stagger": 1}
_ADDED = {
    "series": [DAYS],
    "records": [{"time": "2025-12-11", "site": "new", "rain": 4, "temperature": 26}],
    "network": {"start": "2025-12-01", "sites": [{"name": "other", **HERE}], "values": [[4], [5]]},
    "indices": [{"name": "nino34", "start": "2025-11-01", "values": [0.5]}],
    "source": "a test",
}
BODIES = [
    ("/forecast", DAILY | {"daily": True, "samples": 2, "horizon": 9, "step": "dasarian"}),
    ("/forecast", DAILY | {"dry_spells": [10], "day_thresholds": {"rain": [50]}, "windows": [WINDOW], "wet_day": 1}),
    ("/forecast", STATION | {"guidance": GUIDANCE, "horizon": 12}),
    ("/forecast?format=geojson", STATION | {"places": [PLACE], "max_distance": 50, "totals": [WINDOW]}),
    ("/forecast?format=svg", STATION | {"areas": AREA, "boundaries": AREA, "area_name": "name", "map": "terciles"}),
    ("/classify", DAILY | {"of": "forecast", "daily": True, "daily_onset_from": "11-01", "normal_years": [2016, 2025]}),
    ("/plan", STATION | {"places": [FARM], "brief": True}),
    ("/plan", STATION | {"crops": [CROP | {"planted": "2025-12-05", "best_temperature": [20, 30]}], "series": [DAYS]}),
    ("/monitor", STATION | {"drought_days": [5, 9, 20], "heavy_rain": [50, 60, 70], "normal_years": [2000, 2025]}),
    ("/monitor?format=html", STATION | {"series": [DAYS], "silent_days": 5, "regional": True}),
    ("/scheme", STATION | _SCHEME | {"supply": [900] * 36, "first_date": "2026-11-01"}),
    ("/scheme", STATION | {"hectares": 900, "series": [_FLOW]}),
    ("/weather?format=zip", DAILY | {"crop_model": "dssat", "samples": 1, "since": "2025-11-01", "horizon": 3, **HERE}),
    ("/models/demo-network/observations", _ADDED),
    ("/models/demo/observations", {"guidance": GUIDANCE, "sites": [{"name": SITE, **HERE, "utc_offset": 8}]}),
    ("/models/demo/issued", START | {"horizon": 3, "totals": ["month"], "only": [SITE], "quantiles": [0.5]}),
]
DAMAGED = st.one_of([st.tuples(st.just(path), damaged_json(body)) for path, body in BODIES])
