"""Tries each large limit at full size and one past it, in a process of its own with a cap on its memory.

python -m tests.limits.full_size [NAME...] prints the outcome, the CPU time and the peak memory of each. The small
limits are in test_sizes.py.
"""

import io
import os
import pickle
import resource
import shutil
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import Path

import httpx2 as httpx
import numpy as np
import orjson

from tests.limits.bodies import DAILY, NETWORK, SITE, SPAN, STATION, polygon

CAP = 4 << 30
ONE = NETWORK | {"horizon": 1}


def rain(count, seed=0):
    chance = np.random.default_rng(seed)
    return (chance.gamma(0.8, 12, count) * (chance.random(count) < 0.45)).astype(int)


def dates(count, first="2025-12-31", unit="D"):
    return np.datetime_as_string(np.datetime64(first, unit) - np.arange(count)[::-1]).tolist()


def series(count, length, step="day"):
    start = dates(length)[0] if step == "day" else f"{2026 - length // 36}-01-01"
    own = {"variable": "rain", "step": step, "start": start, "unit": "mm"}
    return [own | {"site": f"g{n}", "values": rain(length, n)} for n in range(count)]


def spread(values, length=10_000):
    """So many daily values, in series of one length and a rest."""
    return series(values // length, length) + [each | {"site": "rest"} for each in series(values % length > 0, 1)]


def hours(count):
    own = {"site": "a", "variable": "rain", "step": "hour", "start": "1790-01-01"}
    return {"series": [own | {"values": rain(count) // 10}]}


def records(count, length=10_000):
    days, values = dates(length), rain(count).tolist()
    return [{"time": days[n % length], "site": f"{n // length}", "rain": values[n] // 6} for n in range(count)]


def logged(count):
    weather = np.random.default_rng(0).normal((26, 80, 1010), 2, (count, 3)).round(1).tolist()
    rows = zip(dates(count, unit="m"), (rain(count) // 30).tolist(), weather, strict=True)
    return [
        {"time": time, "rain": wet, "temperature": a, "humidity": b, "pressure": c} for time, wet, (a, b, c) in rows
    ]


def far_apart(count):
    """Two rows a site, which together span so many days."""
    spans = [100_000] * (count // 100_000) + [3] * (count % 100_000)
    rows = [(f"g{n}", day) for n, span in enumerate(spans) for day in (span - 1, span - 2, 0)]
    return [{"site": site, "time": str(date(2025, 12, 31) - timedelta(back)), "rain": 1} for site, back in rows]


def far_apart_table(count):
    return "site,date,rain\n" + "".join("{site},{time},{rain}\n".format(**row) for row in far_apart(count))


def points(count):
    return np.random.default_rng(1).uniform((-8.8, 116.1), (-8.6, 116.3), (count, 2)).round(4).tolist()


def places(count, columns=0):
    own = {"columns": {f"c{at}": "x" * 50 for at in range(columns)}}
    return [{"name": f"p{n}", "latitude": y, "longitude": x} | own for n, (y, x) in enumerate(points(count))]


def places_table(count):
    return "name,lat,lon\n" + "".join(f"p{n},{y},{x}\n" for n, (y, x) in enumerate(points(count)))


def areas(count, corners):
    ring = 0.02 * np.exp(2j * np.pi * np.arange(corners - 1) / (corners - 1))
    rings = (np.column_stack([x + ring.real, y + ring.imag]).round(6).tolist() for y, x in points(count))
    return {"type": "FeatureCollection", "features": [polygon(each, f"a{n}") for n, each in enumerate(rings)]}


def outlines(count):
    found = areas(count // 1000, 1000)
    return found | {"features": found["features"] + areas(count % 1000, 4)["features"]}


def issues(count):
    """Each source's weekly issues of the five weeks ahead."""
    for n in range(count):
        issued = date(2025, 12, 29) - timedelta(7 * (n // 5 % 1000))
        start = issued + timedelta(7 * (n % 5))
        yield {"source": f"s{n // 5000}", "issued": str(issued), "start": str(start), "end": str(start + timedelta(6))}


def guidance(count, members=11):
    values = rain(count * members).reshape(count, members)
    return [SPAN | row | {"members": each} for row, each in zip(issues(count), values, strict=True)]


def guidance_table(count, members=10):
    rows = (f"{','.join(row.values())},{SITE},rain" for row in issues(-(-count // members)))
    lines = [f"{row},{member},{member * 3}\n" for row in rows for member in range(members)]
    return "source,issued,start,end,site,variable,member,value\n" + "".join(lines[:count])


def station_table(rows, columns=1):
    days, cells = dates(10_000), [",".join(map(str, rain(columns, n))) for n in range(997)]
    if columns > 1:
        head = "date," + ",".join(f"g{n}x" for n in range(columns))
        return head + "\n" + "".join(f"{day},{cells[n % 997]}\n" for n, day in enumerate(dates(rows)))
    return "site,date,rain\n" + "".join(f"{n // 10_000},{days[n % 10_000]},{cells[n % 997]}\n" for n in range(rows))


def packed(size):
    """A workbook that unpacks to so many bytes."""
    from tests.limits.tables import rows_of, workbook

    with zipfile.ZipFile(content := io.BytesIO(workbook({"a": rows_of(station_table(40))})), "a") as archive:
        rest = size - sum(each.file_size for each in archive.infolist())
        archive.writestr("xl/media/image1.bmp", bytes(rest), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def post(path, body):
    return path, {"content": orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY)}


def upload(path, *contents, **fields):
    return path, {"files": [("files", (f"f{n}x.csv", each)) for n, each in enumerate(contents)], "data": fields}


def command(*words, content):
    Path("given").write_bytes(content.encode() if isinstance(content, str) else orjson.dumps(content))
    return list(words)


def scoring(size):
    starts = [f"2025-{month:02}-{day:02}" for month in range(1, 13) for day in (1, 11, 21)]
    Path("seen.csv").write_text("site,date,rain\n" + "".join(f"g0,{day},{n % 7}0\n" for n, day in enumerate(starts)))
    rows = "".join(f"g{n // 36},rain,mm,{starts[n % 36]},30,10,50\n" for n in range(size // 36))
    return command(
        "evaluate", "given", "seen.csv", content=f"site,variable,unit,date,mean,q0.1,q0.9\n{rows}".ljust(size, "\n")
    )


ADD = "/models/demo-network/observations"
FORECAST = ("forecast", "--model", "demo-network", "--horizon", "1", "--output", "out.csv")
ON_PLACES = ("--model", "demo", "--start", "2026-01-01", "--places", "given", "--output")
ADD_FILE = ("add", "given", "--model", "demo-network", "--unit", "rain=mm")
RAIN = '{"variable": "rain", "unit_system": "metric"}'
# By name: the limit, and what makes a request or a command of a size.
LIMITS = {
    "series": (20_000, lambda n: post("/forecast", {"series": series(n, 360, "dasarian"), "only": ["g0"]})),
    "values in a series": (2_000_000, lambda n: post("/forecast", hours(n) | {"start": "2018-01-01"})),
    "values in all": (25_000_000, lambda n: post("/forecast", {"series": spread(n), "only": ["g0"]})),
    "periods spanned": (30_000_000, lambda n: post(ADD, {"records": far_apart(n)})),
    "records": (1_400_000, lambda n: post("/forecast", {"records": records(n), "only": ["0"]})),
    "sites of records": (20_000, lambda n: post(ADD, {"records": records(n, 1)})),
    "lists in a body": (2_100_000, lambda n: post("/forecast", STATION | {"report": [[]] * (n - 2)})),
    "a batch of series": (20_000, lambda n: post(ADD, {"series": series(n, 10)})),
    "a batch of values": (10_000_000, lambda n: post(ADD, {"series": spread(n)})),
    "a batch of records": (1_400_000, lambda n: post(ADD, {"records": records(n)})),
    "a batch from a file": (10_000_000, lambda n: command(*ADD_FILE, content=station_table(n))),
    "all batches": (100_000_000, lambda n: command(*ADD_FILE, content=far_apart_table(n))),
    "a forecast's CSV to score": (50_000_000, scoring),
    "numbers in an answer": (
        110,
        lambda n: post("/forecast", NETWORK | {"places": places(n), "samples": 500, "horizon": 360}),
    ),
    "daily paths": (
        99,
        lambda n: post("/forecast", NETWORK | {"places": places(n), "samples": 500, "daily": True}),
    ),
    "places": (20_000, lambda n: post("/forecast", ONE | {"places": places(n, 50)})),
    "a file of places": (20_000, lambda n: command(*FORECAST, "--places", "given", content=places_table(n))),
    "a long file of places": (3_900_000, lambda n: command(*FORECAST, "--places", "given", content=places_table(n))),
    "areas": (10_000, lambda n: post("/forecast", ONE | {"areas": areas(n, 200)})),
    "points of outlines": (3_000_000, lambda n: command(*FORECAST, "--areas", "given", content=outlines(n))),
    "guidance rows": (200_000, lambda n: post("/forecast", STATION | {"guidance": guidance(n)})),
    "a batch of guidance": (200_000, lambda n: post("/models/demo/observations", {"guidance": guidance(n)})),
    "uploaded guidance": (1_000_000, lambda n: upload("/read/guidance", guidance_table(n, 5))),
    "an issue": (
        2777,
        lambda n: post(
            "/models/demo-network/issued", NETWORK | {"horizon": 360, "places": places(n), "quantiles": [0.5]}
        ),
    ),
    "classified sites": (2000, lambda n: post("/classify", {"series": series(n, 720, "dasarian")})),
    "monitored sites": (20_000, lambda n: post("/monitor", {"series": series(n, 108, "dasarian")})),
    "planned sites": (600, lambda n: post("/plan", STATION | {"places": places(n), "crops": ["maize"]})),
    "briefly planned sites": (
        6000,
        lambda n: post("/plan", STATION | {"places": places(n), "crops": ["maize"], "brief": True}),
    ),
    "a map": (
        20_000,
        lambda n: post(
            "/forecast?format=svg",
            {
                "series": series(n, 108, "dasarian"),
                "sites": [each | {"name": f"g{at}"} for at, each in enumerate(places(n))],
            },
        ),
    ),
    "a plan's CSV": (
        3000,
        lambda n: command("plan", *ON_PLACES, "out.csv", "--brief", "--crop", "maize", content=places_table(n)),
    ),
    "a bulletin file": (500, lambda n: command("forecast", *ON_PLACES, "out.html", content=places_table(n))),
    "a bulletin": (500, lambda n: post("/forecast?format=html", NETWORK | {"places": places(n)})),
    "a workbook": (110, lambda n: post("/forecast?format=xlsx", NETWORK | {"places": places(n), "samples": 500})),
    "a CSV": (275, lambda n: post("/forecast?format=csv", NETWORK | {"places": places(n), "samples": 500})),
    "crop models' files": (
        488,
        lambda n: post("/weather?format=zip", DAILY | {"crop_model": "apsim", "horizon": 144, "samples": n}),
    ),
    "rows for signals": (600_000, lambda n: post("/mts/significance", {"records": logged(n)})),
    "uploaded files": (1000, lambda n: upload("/read", *[station_table(31)] * n)),
    "uploaded rows": (2_000_000, lambda n: upload("/read", station_table(n))),
    "uploaded cells": (25_000, lambda n: upload("/read", station_table(n, 999), options=RAIN)),
    "uploaded workbook": (400_000_000, lambda n: upload("/read", packed(n))),
    "ocean indices": (
        5_000_000,
        lambda n: command(*FORECAST, "--indices", "given", content="date,nino34\n2020-01,1\n".ljust(n, "\n")),
    ),
}
# Only a body's or a file's size bounds these, or nothing does.
WITHOUT_EDGE = {"values in all", "records", "a batch of values", "a batch of records", "a long file of places"}
WITHOUT_EDGE |= {"a plan's CSV", "a batch from a file", "rows for signals", "uploaded cells"}


def prepare(name, size, store):
    """The command to run in this folder. A request goes to the process that handles large ones for the service."""
    from service.settings import Settings

    shutil.copytree(store, "artifacts")
    if isinstance(made := LIMITS[name][1](size), list):
        Path("sent").touch()
        return ["dasarian.cli", *made], Path("given").stat().st_size
    request = httpx.Request("POST", f"http://localhost{made[0]}", **made[1])
    headers = [(key.lower(), value) for key, value in request.headers.raw]
    scope = {"path": request.url.path, "query_string": request.url.query, "headers": headers}
    Path("sent").write_bytes(pickle.dumps((Settings(open_writes=True), None, scope, request.read())))
    return ["service.isolation"], len(request.content)


def outcome(is_request, code):
    if not is_request or code:
        return f"exit {code} " + Path("errors").read_text()[-110:].strip() * bool(code)
    start, body, *_ = pickle.loads(Path("answer").read_bytes())
    return f"{start['status']} " + (orjson.loads(body["body"])["detail"][:110] if start["status"] != 200 else "")


def apart(work, *arguments):
    """This process stays small, since a child's peak memory is never below its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()


def attempt(name, size, store):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        words, length = apart(prepare, name, size, store)
        with Path("sent").open() as sent, Path("answer").open("w") as answer, Path("errors").open("w") as errors:
            cap = partial(resource.setrlimit, resource.RLIMIT_AS, (CAP, CAP))
            process = subprocess.Popen([sys.executable, "-m", *words], 0, None, sent, answer, errors, cap)
        _, status, used = os.wait4(process.pid, 0)
        said = apart(outcome, len(words) == 1, os.waitstatus_to_exitcode(status))
        figures = f"{length / 1e6:.0f} MB sent, {used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss / 1e3:.0f} MB"
        print(f"{name}, {size:,}: {figures}: {said}", flush=True)
        os.chdir(store)


def train_demo(store):
    from dasarian.store.versions import Store
    from training.demo import demo_panels
    from training.run import train

    for name, panel in demo_panels(datetime(2026, 1, 1), gauges=4).items():
        train(panel, Store(store), name, families=["outlook"], synthetic=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        apart(train_demo, Path(root))
        for chosen in sys.argv[1:] or LIMITS:
            for count in (LIMITS[chosen][0], LIMITS[chosen][0] + 1)[: 1 if chosen in WITHOUT_EDGE else 2]:
                attempt(chosen, count, root)
