"""Scores forecasts that the product wrote as CSV against observations that were read beside them."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import aggregate
from dasarian.core.errors import InputError, TooLargeError
from dasarian.core.messages import Message
from dasarian.core.parts import Notice
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.core.variables import VARIABLES, variable_named
from dasarian.jobs.verify.board import Board, range_losses, seasons_of, verified
from dasarian.jobs.verify.result import Verification
from dasarian.verification import scores

if TYPE_CHECKING:
    import pandas as pd

    from dasarian.reading import Reading

MAX_BYTES = 50_000_000
_NEEDED = ("site", "variable", "date", "mean")
_QUANTILE, _PATH = re.compile(r"q0\.\d+"), re.compile(r"path_\d+")
_LONGEST_HEADER = 20_000


def is_export(path: Path) -> bool:
    """Whether a file begins as a forecast's CSV does."""
    return path.is_file() and _separator(path) is not None


def _separator(path: Path) -> str | None:
    with path.open("rb") as file:
        header = file.readline(_LONGEST_HEADER).decode("utf-8-sig", "replace").lower()
    marks = (mark for mark in ",;\t" if {name.strip(' "\r\n') for name in header.split(mark)} >= {*_NEEDED, "unit"})
    return next(marks, None)


def score_exports(paths: Sequence[Path], data: "Reading", only: Sequence[str] = ()) -> Verification:
    tables = [_table(path) for path in paths]
    step, figures = _step_of(tables[0]["date"]), [set(table.columns) for table in tables]
    if any(_step_of(table["date"]) is not step for table in tables) or any(each != figures[0] for each in figures):
        raise InputError("verify.unlike", "exports")
    observed = {each.key: aggregate(each, step) for each in data.plausible_series if not step.finer_than(each.step)}
    forecast_sites = {site for table in tables for site in table["site"].unique()}
    warnings, observed_sites = [], {key.site for key in observed}
    if len(forecast_sites) == len(observed_sites) == 1 and forecast_sites != observed_sites:
        (site,), (other,) = forecast_sites, observed_sites
        observed = {Key(site, key.variable): series for key, series in observed.items()}
        warnings.append(Message("verify.one_site", site=site, other=other))
    elif unseen := sorted(forecast_sites - observed_sites):
        warnings.append(Message("verify.unobserved", sites=unseen))
    boards: dict[str, Board] = {}
    wanted = {key: series for key, series in observed.items() if not only or key.site in only}
    scored = sum(_score(table, step, wanted, boards) for table in tables)
    if not scored:
        raise InputError("verify.no_overlap", "exports", sites=sorted(forecast_sites), observed=sorted(observed_sites))
    return Verification(
        model=None,
        synthetic=False,
        step=step,
        issues=scored,
        awaited=len(tables) - scored,
        forecasts=verified(boards.values()),
        hindcasts=(),
        warnings=warnings,
        notices=[Notice.of(each) for each in warnings],
    )


def _table(path: Path) -> "pd.DataFrame":
    """Its periods' rows, with their names, dates and figures."""
    import pandas as pd

    if not path.is_file() or (separator := _separator(path)) is None:
        raise InputError("verify.not_export", "exports", path=path)
    if path.stat().st_size > MAX_BYTES:
        raise TooLargeError("verify.large_export", "exports", path=path, most=MAX_BYTES)
    try:
        # A spreadsheet that saves with semicolons also writes decimal commas.
        decimal = "," if separator == ";" else "."
        table = pd.read_csv(
            path, sep=separator, dtype=str, keep_default_na=False, skipinitialspace=True, index_col=False
        )
        table = table.rename(columns=lambda name: name.strip().lower())
        table = table[table["kind"] == ""] if "kind" in table else table
        figures = ["mean", *(name for name in table if _QUANTILE.fullmatch(name) or _PATH.fullmatch(name))]
        table = table[[*_NEEDED[:-1], *figures]].apply(lambda cells: cells.str.strip())
        table = table.replace("", None).dropna(how="all")
        table[figures] = table[figures].apply(lambda cells: cells.str.replace(decimal, ".")).astype(float)
    except ValueError as error:
        raise InputError("verify.damaged", "exports", path=path, detail=str(error).partition("\n")[0]) from None
    if table.empty or table.isna().any(axis=None):
        raise InputError("verify.incomplete", "exports", path=path)
    variables = table["variable"].str.lower()
    for name in variables.unique():
        variable_named(name, "exports")
    # The export puts an apostrophe before a name that a spreadsheet would run.
    sites = table["site"].str.replace(r"^'(?=\s*[-=+@])", "", regex=True)
    return table.assign(site=sites, variable=variables, date=_dates(table["date"], path))


def _dates(texts: "pd.Series[str]", path: Path) -> "pd.Series[Any]":
    """A spreadsheet may have put the day or the month first. Only the right order gives consecutive periods."""
    import pandas as pd

    for pattern in ("ISO8601", "%d-%m-%Y", "%m-%d-%Y"):
        dates = pd.to_datetime(texts.str.replace(r"[/.]", "-", regex=True), format=pattern, errors="coerce", utc=True)
        if dates.notna().all():
            dates = dates.dt.tz_localize(None)
            places = np.unique(periods.periods_of(_step_of(dates), dates.to_numpy("datetime64[s]")))
            if pattern == "ISO8601" or (len(places) > 1 and (np.diff(places) == 1).all()):
                return dates
    raise InputError("verify.dates", "exports", path=path, text=texts.iloc[0])


def _step_of(dates: "pd.Series[Any]") -> Step:
    """The coarsest that they are the starts of. One date alone is taken for a dasarian's."""
    times = np.unique(dates.to_numpy("datetime64[s]"))
    for step in (Step.MONTH, Step.DASARIAN)[len(times) == 1 :]:
        if (periods.starts_of(step, periods.periods_of(step, times)) == times).all():
            return step
    return Step.HOUR


def _score(table: "pd.DataFrame", step: Step, observed: Any, boards: dict[str, Board]) -> bool:
    """A lead counts from the file's first date."""
    targets = periods.periods_of(step, table["date"].to_numpy("datetime64[s]"))
    first, actual = int(targets.min()), np.full(len(table), np.nan)
    for key, rows in table.groupby(["site", "variable"]).indices.items():
        if series := observed.get(Key(*key)):
            actual[rows] = series.between(first, int(targets.max()) + 1)[targets[rows] - first].round(9)
    levels = sorted((name for name in table if _QUANTILE.fullmatch(name)), key=lambda name: float(name[1:]))
    paths = [name for name in table if _PATH.fullmatch(name)]
    for variable in VARIABLES.keys() & set(table["variable"]):
        known = (table["variable"] == variable).to_numpy() & ~np.isnan(actual)
        own, outcome = table[known], actual[known]
        losses: dict[str, Any] = {}
        if levels:
            every = np.ones(len(own), bool)
            losses |= range_losses(outcome, own[levels].to_numpy(), [float(name[1:]) for name in levels], every)
        if paths:
            losses["crps"] = scores.crps(outcome, np.sort(own[paths].to_numpy()))
        groups = {"lead": targets[known] - first + 1, "season": seasons_of(step, targets[known])}
        board = boards.setdefault(variable, Board(variable))
        board.add(outcome, own["mean"].to_numpy(), losses, site=own["site"].to_numpy(object), **groups)
    return not np.isnan(actual).all()
