"""Each parser that the project wrote, with damaged inputs for it.

Any exception but a DasarianError is a fault. So is a reading that cannot be posted on, or that holds impossible values.

To search for longer than the tests do: python -m tests.limits.parsers SECONDS [NAME...]
"""

import io
import json
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from xarray import SerializationWarning

from dasarian import reading
from dasarian.cli.fields import typed
from dasarian.core.errors import DasarianError
from dasarian.core.guidance import guidance_of
from dasarian.core.jsontext import to_json
from dasarian.core.series import Site
from dasarian.core.space.shapes import points_in, shapes_of
from dasarian.crops.catalog import crop_from
from dasarian.jobs.faults import checked
from dasarian.jobs.guidance.rows import ReadGuidance
from dasarian.jobs.places.files import places_file
from dasarian.jobs.plan.request import PlanRequest
from dasarian.jobs.request import HistoryRequest
from dasarian.jobs.scheme.request import SchemeRequest
from dasarian.reading.centres import read_guidance
from dasarian.reading.indices import parse_indices
from dasarian.reading.typed import read_typed
from service.routes.read import LIMITS
from tests.limits.arrays import FORECAST, OBSERVED
from tests.limits.damage import damaged_json, damaged_text
from tests.limits.layouts import LAYOUTS
from tests.limits.sheets import WORKBOOKS, damaged_workbook
from tests.limits.stations import (
    by_chance,
    damaged_frame,
    damaged_grid,
    damaged_layout,
    damaged_table,
    grid,
    in_memory,
    layout,
    some_options,
    station,
    stored,
)

TWELVE = " ".join(f"{n / 10:.1f}" for n in range(12))
STATIONS = [
    "date,rain (mm),tmax (C),tmin (C)\n2024-01-13,1.5,31,22\n2024-01-14,0,30,21\n2024-01-15,T,29,23\n",
    "Nama Stasiun;: U\nLintang;: 7°30' LS\nBujur;: 112,25\n\nTanggal;RR;Tavg\n13-01-2024;8888;26,5\n14-01-2024;2;27\n",
    "site,date,variable,value,unit,latitude,longitude\na,2024-01-01,rain,10,mm,-7,110\na,2024-01-11,rain,20,mm,-7,110\n",
    "Year Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec\n" + f"2020 {TWELVE}\n2021 {TWELVE}\n",
    "tahun,bulan,dasarian,hujan\n2024,Jan,I,10\n2024,Jan,II,20\n2024,Jan,III,30\n",
    "Date,Time,Rain (mm),Temp (F)\n02/28/24,11:00 PM,0,70\n02/28/24,11:30 PM,1,71\n02/29/24,12:00 AM,0,70\n",
    "time,rain,humidity\n2024-01-01T00:00+07:00,0,80\n2024-01-01T01:00+07:00,1,85\n2024-01-01T02:00+07:00,0,90\n",
    "YEAR,DOY,PRECTOTCORR,T2M\n2024,1,3.5,26\n2024,2,-999,27\n2024,3,0,27\n",
]
CROP_MODELS = [
    "*WEATHER DATA : Uji\n\n@ INSI      LAT     LONG  ELEV   TAV   AMP REFHT WNDHT\n"
    "  UJIA   -7.500  112.250   590  26.0   2.0   2.0   2.0\n@DATE  SRAD  TMAX  TMIN  RAIN\n"
    "98001  18.0  31.0  22.0   0.0\n98002  17.0  30.0  21.0  12.5\n98003  16.0 -99.0  22.0   3.0\n",
    "[weather.met.weather]\n! a note\nlatitude = -7.5 (DECIMAL DEGREES)\nlongitude = 112.25\ntav = 26 (oC)\n"
    "year day radn maxt mint rain\n() () (MJ/m^2) (oC) (oC) (mm)\n1998 1 18 31 22 0\n1998 2 17 30 21 12.5\n",
]
INDICES = [
    "Date,  NINA34  missing value -99.99\n2024-01-01,  1.500\n2024-02-01,-99.99\n2024-03-01,  1.0\n",
    " SEAS  YR   TOTAL   ANOM\n  NDJ 2023  28.0   1.50\n  JFM 2024  27.9   1.00\n",
    f" 2023 2024\n2023 {TWELVE}\n2024 {TWELVE}\n-99.99\nNINA34\n",
    "  Nino1+2  Nino3  Nino34  Nino4\n Week  SST SSTA  SST SSTA  SST SSTA  SST SSTA\n"
    + "".join(f" {day:02}JAN2024  24.0-0.4  27.0 1.0  28.0 1.5  29.0 1.0\n" for day in range(3, 32, 7)),
]
_CPT = "xmlns:cpt=x\ncpt:field=prcp, {}cpt:S=2026-11-01T00:00, cpt:T=2026-12/2027-02, cpt:nrow=2, cpt:ncol=2, "
_CPT += "cpt:row=Y, cpt:col=X, cpt:units={}, cpt:missing=-1\n"
_BLOCK = "\t-3\t-2\n1\t{0}\t-1\n2\t{0}\t{0}\n".format
GUIDANCE = [
    _CPT.format("cpt:C=1, ", "%") + f"{_BLOCK(50)}cpt:C=2\n{_BLOCK(30)}cpt:C=3\n{_BLOCK(20)}",
    _CPT.format("", "mm/day") + f"{_BLOCK(5)}cpt:S=2026-10-01\n{_BLOCK(3)}",
    "source,issued,site,variable,start,end,member,value,unit\n"
    + "".join(f"e,2026-10-13,a,rain,2026-10-13,2026-10-19,{n},1{n}.5,mm\n" for n in range(2))
    + "e,2026-10-13,ocean,nino34,2026-11,2026-11,anomaly,1,\n",
    "issued;variable;start;end;member;value\n"
    + "".join(f"13/10/2026;rain;01/11/2026;31/01/2027;{each}\n" for each in ("below;50", "normal;30", "above;20")),
]
PLACES = [
    "name,lat,lon,elevation (ft),crops,planted,district\n007,-8.7,116.2,50,paddy;maize,13/01/2026,x\nb,-8,116,,,,y\n",
    "nama;lintang;bujur;air\na;8°42'10\" LS;116,2;300 mm\n",
]
_RING = [[116, -9], [117, -9], [117, -8], [116, -8], [116, -9]]
GEOMETRIES = [
    {"type": "Polygon", "coordinates": [_RING]},
    {"type": "MultiPolygon", "coordinates": [[_RING]]},
    {"type": "GeometryCollection", "geometries": [{"type": "Point", "coordinates": [116, -8, 5]}]},
    {"type": "LineString", "coordinates": _RING},
]
_PROPERTIES = {"name": "a", "elevation": 5, "crops": ["paddy"], "planted": "2026-01-13"}
GEOJSON = [
    {
        "type": "FeatureCollection",
        "features": [{"type": "Feature", "id": 1, "properties": _PROPERTIES, "geometry": one}],
    }
    for one in GEOMETRIES
]
TYPED = ["date; rain (in); humidity\n2025-12-11; 84,5; 70\n13/12/2025 07:00 1 2\n", "2025-12-11 84.5\n2025-12 T\n"]
FLAGS = {
    "totals": ["wet=2026-01-01..2026-03-31"],
    "thresholds": ["rain=100.5"],
    "scenario": ["nino34=1.5@2026-12"],
    "et0": [",".join("4" * 12)],
    "crops": ["maize:stages=15,30,35,20:ky=1.2:dry_days=20", "bean:kc=0.4,1.05,0.35:stages=10,20,25,10:flooded=true"],
    "patterns": ["paddy+maize:root_depth=1:best_temperature=20,30+fallow@300", "paddy,paddy"],
    "groups": ["100,200", "3"],
}


def indices(text):
    return parse_indices(text.encode(), "a.txt")


def guidance(given):
    given = reading.File("a.txt", given.encode()) if isinstance(given, str) else given
    rows, notes = read_guidance([given], [Site("a", 1, -3)], limits=LIMITS)
    return guidance_of(rows), to_json(ReadGuidance.of(rows, notes))


def places(given):
    if not isinstance(given, str | reading.File):
        return places_file(given)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "places")).write_bytes(given.encode() if isinstance(given, str) else given.load())
        return checked(HistoryRequest, {"places": places_file(path)})


def outlines(document):
    return [points_in(each.geometry, 20) for each in shapes_of(document, "areas") if each.geometry.area]


def typed_rows(text):
    return read_typed(text, "a", ["rain", "humidity"] if "humidity" in text else ["rain"])


def flag(given):
    name, text = given
    kind = SchemeRequest if name in ("patterns", "groups") else PlanRequest
    request = checked(kind, typed(kind.model_fields, {name: text if name in ("et0", "groups") else [text]}))
    crops = request.crops if name == "crops" else request.patterns[0].crops if name == "patterns" else []
    return request, [crop_from(each.traits(), "crops") for each in crops if each.name != "fallow"]


_FLAGS = st.one_of([st.tuples(st.just(name), damaged_text(*texts)) for name, texts in FLAGS.items()])
_GEOJSON_TEXTS = [json.dumps(each) for each in GEOJSON]
# By name: the parser, sound inputs, and damaged ones.
PARSERS = {
    "stations": (station, STATIONS, damaged_text(*STATIONS)),
    "layouts": (
        layout,
        [([reading.File("a.csv", text.encode())], options, {}) for text, options in LAYOUTS.values()],
        by_chance(damaged_layout),
    ),
    "workbooks": (station, WORKBOOKS, by_chance(damaged_workbook)),
    "frames": (in_memory, [(pd.read_csv(io.StringIO(STATIONS[0])), {})], by_chance(damaged_frame)),
    "grids": (
        grid,
        [(stored(each), {}) for each in OBSERVED],
        st.tuples(by_chance(damaged_grid, OBSERVED), by_chance(some_options)),
    ),
    "forecast-grids": (guidance, [*map(stored, FORECAST)], by_chance(damaged_grid, FORECAST)),
    "crop-models": (station, CROP_MODELS, damaged_text(*CROP_MODELS)),
    "indices": (indices, INDICES, damaged_text(*INDICES)),
    "guidance": (guidance, GUIDANCE, damaged_text(*GUIDANCE) | by_chance(damaged_table, GUIDANCE[2:])),
    "places": (
        places,
        PLACES + _GEOJSON_TEXTS,
        damaged_text(*PLACES)
        | by_chance(damaged_table, PLACES)
        | damaged_text(*_GEOJSON_TEXTS)
        | damaged_json(*GEOJSON).map(json.dumps),
    ),
    "outlines": (outlines, GEOJSON, damaged_json(*GEOJSON)),
    "typed": (typed_rows, TYPED, damaged_text(*TYPED)),
    "flags": (flag, [(name, text) for name, texts in FLAGS.items() for text in texts], _FLAGS),
}


def search(parse, inputs, seconds):
    """The number of inputs tried, and the shortest one for each line at which something failed."""
    deadline, faults, tried = time.monotonic() + seconds, {}, [0]

    @settings(
        max_examples=500, derandomize=False, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    @given(inputs)
    def attempt(each):
        if time.monotonic() > deadline:
            return
        tried[0] += 1
        try:
            parse(each)
        except DasarianError as error:
            str(error)
        except Exception as error:
            ours = [one for one in traceback.extract_tb(error.__traceback__) if "site-packages" not in one.filename]
            where = f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"
            found = f"{error!s:.100} {each!r}"
            faults[where] = min(faults.get(where, found), found, key=len)

    while time.monotonic() < deadline:
        attempt()
    return tried[0], faults


if __name__ == "__main__":
    failed = False
    warnings.simplefilter("error", RuntimeWarning)
    warnings.simplefilter("ignore", SerializationWarning)
    for name in sys.argv[2:] or PARSERS:
        count, found = search(PARSERS[name][0], PARSERS[name][2], float(sys.argv[1]))
        print(
            f"{name}: {count:,} inputs", *(f"{key}: {text:.900}" for key, text in found.items()), sep="\n  ", flush=True
        )
        failed |= bool(found)
    sys.exit(failed)
