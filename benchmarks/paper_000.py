"""BP-RVM's eight variants on five variables at two stations, by the paper's protocol and by our backtest.

    python benchmarks/paper_000.py ../shared/data

The paper trains on eight years to an MSE of 0.001, and its "testing" is a fresh fit to the next two. Both fits' epochs
are given, but the MSE and MAPE are those of the first fit, one step ahead in the two years that it has not seen. Each
is the median of three seeds.
"""

from itertools import product

import numpy as np
import paper_tables as tables

from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.families import bp_rvm
from dasarian.verification.scores import compare

VARIABLES = ("rain", "temperature", "humidity", "wind_speed", "sunshine")
VARIANTS = {
    f"{'BP-RVM' if kernel else 'BP'} {activation} {training}": {
        "preset": "paper",
        "kernel": kernel,
        "activation": activation,
        "training": training,
    }
    for kernel, activation, training in product((False, True), ("logistic", "radbas"), ("rprop", "lm"))
} | {"our default": {}}


def errors(unit: Panel, span: range, forecast: np.ndarray) -> list[float]:
    scores = compare(unit.series[0].between(span.start, span.stop), forecast)
    return [scores["mse"], np.nan if scores["mape"] is None or unit.series[0].variable == "rain" else scores["mape"]]


def cell(mse: float, mape: float) -> str:
    return (f"{mse:.0f}" if mse > 100 else f"{mse:.3g}") + ("" if np.isnan(mape) else f" / {mape:.1f} %")


def by_the_paper(unit: Panel, given: dict, last_year: int) -> str:
    training, testing = tables.years(unit, last_year - 9, last_year - 2), tables.years(unit, last_year - 1, last_year)
    span, runs = range(testing.start, testing.end), []
    for seed in range(3):
        options = bp_rvm.BpRvmOptions.of(given | {"seed": seed})
        models = [bp_rvm.learn(part, options) for part in (training, testing)]
        epochs = [model["findings"]["networks"][0]["epochs"] for model in models]
        runs.append([*epochs, *errors(unit, span, tables.one_step(bp_rvm.METHOD, models[0], unit, span)[0])])
    first, second, *scores = np.median(runs, axis=0)
    return f"{first:.0f}, {second:.0f} / {cell(*scores)}"


def baselines(unit: Panel, last_year: int) -> dict[str, str]:
    ten, testing = tables.years(unit, last_year - 9, last_year), tables.years(unit, last_year - 1, last_year)
    span = range(testing.start, testing.end)
    forecasts = tables.one_step_baselines(ten.series[0], span, span.start)
    return {name: cell(*errors(unit, span, forecast)) for name, forecast in forecasts.items()}


def report(station: str, panel: Panel, last_year: int) -> None:
    by_variable = {series.variable: panel.with_series([series]) for series in panel.series}
    units = [by_variable[name] for name in VARIABLES]
    rows = [[name, *(by_the_paper(unit, given, last_year) for unit in units)] for name, given in VARIANTS.items()]
    plain = [baselines(unit, last_year) for unit in units]
    rows += [[name, *(each[name] for each in plain)] for name in plain[0]]
    tables.show(
        f"{station}, {last_year - 9}-{last_year}: epochs of the two fits / MSE / MAPE", ["variant", *VARIABLES], rows
    )

    results = [
        {name: tables.backtested("bp-rvm", unit, given) for name, given in VARIANTS.items()}
        | tables.backtested_baselines(unit.series)
        for unit in units
    ]
    rows = [
        [
            name,
            *(f"{s.alone:.3g}" + ("" if s.skill is None else f" / {s.skill:z.2f}") for s in (r[name] for r in results)),
        ]
        for name in results[0]
    ]
    tables.show(f"{station}, our backtest of a year ahead: RMSE alone / skill", ["variant", *VARIABLES], rows)


if __name__ == "__main__":
    data = tables.data_folder(__doc__) / "bmkg"
    # This file's only wind is the day's maximum.
    wind = {"kecepatan_angin#1": "wind_speed", "kecepatan_angin#2": "ignore"}
    report("West Nusa Tenggara", tables.load(data / "west-nusa-tenggara.xlsx", Step.DASARIAN, columns=wind), 2024)
    report("Batam", tables.load(data / "batam-monthly-exports", Step.DASARIAN), 2023)
