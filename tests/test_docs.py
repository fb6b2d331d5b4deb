"""Runs the manual's Python, command and curl examples, a page at a time, in a folder with the demo's store.

A block that follows the comment `<!-- not run -->` is left out, and so is any command that would serve, download,
install or measure. `samples` has the files that examples may name; an example can write others with `cat` or `printf`.
"""

import re
import shlex
import shutil
import socket
import subprocess
import textwrap
import threading
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
import uvicorn

import dasarian
from dasarian.core import periods, synthetic
from dasarian.store.versions import Store
from service.app import create_app
from service.settings import Settings
from training import run
from training.demo import demo_panels

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(<!-- not run -->\s*)?^( *)```(sh|python)\n(.*?)^\2```", re.DOTALL | re.MULTILINE)
NOT_RUN = re.compile(
    r"(make|pip|docker|dask|\.) |python benchmarks/|dasarian (serve|demo|indices update)|.*--scheduler"
)


def table_of(panel):
    dates = periods.labels(panel.step, panel.start, panel.end - panel.start)
    return pd.DataFrame({"date": dates} | {series.variable: series.values.round(1) for series in panel.series})


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for name, panel in demo_panels().items():
        run.train(panel, Store(folder / "artifacts"), name, families=["outlook"], synthetic=True, jobs=1)
    station = table_of(synthetic.station(date.today(), years=8)).assign(site="kediri", latitude=-7.8, longitude=112.0)
    (folder / "exports").mkdir()
    station.to_csv(folder / "exports" / "kediri.csv", index=False)
    station.tail(3).to_excel(folder / "this-month.xlsx", index=False)
    station[["date", "rain"]].to_csv(folder / "gauge.csv", index=False)
    weir = {"date": station.date, "flow (m3/s)": (0.4 + station.rain.rolling(6, min_periods=1).mean() / 80).round(2)}
    pd.DataFrame(weir).to_csv(folder / "weir.csv", index=False)
    log = synthetic.logger(pd.Timestamp.now().floor("D").to_pydatetime(), days=60)
    rows = pd.DataFrame({"time": log.times, **log.columns})
    for name, some in {"logger": rows, "other": rows.iloc[::2], "this-week": rows.tail(300)}.items():
        some.to_csv(folder / f"{name}.csv", index=False)
    (folder / "options.toml").write_text('[svr]\nkernel = "linear"\nc = [1]\n')
    dasarian.train(folder / "exports", name="kediri", families=["outlook"], artifacts=folder / "artifacts", jobs=1)
    return folder


def commands_in(block):
    """Each may run over several lines: after a backslash, inside quotes, or as a here-document."""
    pending = ""
    for line in block.splitlines(keepends=True):
        pending += line
        if mark := re.search(r"<<\s*'?(\w+)", pending):
            if line.strip() != mark[1]:
                continue
        else:
            try:
                if line.endswith("\\\n") or not shlex.split(pending, comments=True):
                    pending *= line.endswith("\\\n")
                    continue
            except ValueError:
                continue
        yield pending.replace("\\\n", "")
        pending = ""


@contextmanager
def serving(store):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = create_app(Settings(artifacts=store, request_log=False, listens_on="127.0.0.1"))
        server = uvicorn.Server(uvicorn.Config(app, lifespan="off", log_config=None))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def run_command(command, cli, address):
    if command.startswith("dasarian "):
        words = shlex.split(command, comments=True)[1:]
        words, target = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, None)
        code, output, errors = cli(*words)
        if target:
            Path(target).write_text(output)
    else:
        local = command.replace("localhost:8000", address).replace("curl ", "curl --fail-with-body --noproxy '*' ")
        done = subprocess.run(["sh", "-c", local], capture_output=True, text=True, errors="replace", check=False)
        code, errors = done.returncode, done.stdout + done.stderr
    assert not code, f"{command}\n{errors[-1000:]}"


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.stem
)
def test_the_examples_run(page, samples, tmp_path, monkeypatch, cli):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "MANY_SITES", 0)  # The slow families are then trained only where an example names them.
    names = {}
    with serving(tmp_path / "artifacts") as address:
        for left_out, _, language, block in BLOCK.findall(page.read_text("utf-8")):
            if left_out:
                continue
            if language == "python":
                exec(compile(textwrap.dedent(block), page, "exec"), names)
            else:
                for command in commands_in(textwrap.dedent(block)):
                    if not NOT_RUN.match(command):
                        run_command(command, cli, address)


def test_every_link_between_pages_leads_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8"))
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                    page.name
                )
