"""GSTAR-SUR and its network on five Zambian gauges, by the paper's protocol and by our backtest.

    python benchmarks/paper_001.py ../shared/data

The paper fits order 3 to ten years and scores one step ahead in those same years. Its R² appears to be uncentred, so
both kinds are given. Errors are in mm a dasarian.
"""

import numpy as np
import paper_tables as tables

from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.families import gstar_sur, nn_gstar_sur

WEIGHTS = ("uniform", "inverse-distance", "cross-correlation", "cross-covariance")


def cells(actual: np.ndarray, forecast: np.ndarray) -> list[str]:
    """For each site and for all."""
    errors = [(tables.rmse(f - y), y) for y, f in [*zip(actual, forecast, strict=True), (actual, forecast)]]
    return [f"{e:.1f} / {1 - e**2 / np.nanvar(y):.2f} / {1 - e**2 / np.nanmean(y**2):.2f}" for e, y in errors]


def by_the_paper(whole: Panel) -> None:
    unit = tables.years(whole, 2005, 2014)
    span = range(unit.start + 3, unit.end)
    actual, forecasts = unit.matrix()[:, 3:], {}
    # The years before these only fill gaps among the lags.
    for kind in WEIGHTS:
        model = gstar_sur.learn(unit, gstar_sur.GstarSurOptions(lags=(1, 2, 3), weights=kind))
        forecasts[f"GSTAR-SUR, {kind}"] = tables.one_step(gstar_sur.METHOD, model, whole, span)
    for kind in WEIGHTS:
        model = nn_gstar_sur.learn(unit, nn_gstar_sur.NnGstarOptions.of({"preset": "paper", "weights": kind}))
        name = "NN({inputs},{hidden},1)".format_map(model["findings"]["network"])
        forecasts[f"{name}, {kind}"] = tables.one_step(nn_gstar_sur.METHOD, model, whole, span)
    plain = [tables.one_step_baselines(series, span, unit.end) for series in unit.series]
    forecasts |= {name: np.array([each[name] for each in plain]) for name in plain[0]}
    header = ["model", *(series.site.split()[0].title() for series in unit.series), "all"]
    rows = [[name, *cells(actual, forecast)] for name, forecast in forecasts.items()]
    tables.show("2005-2014, in sample: RMSE / R² / uncentred R²", header, rows)

    later = range(unit.end, unit.end + 5 * 36)
    outcomes = np.array([series.between(later.start, later.stop) for series in whole.series])
    seen, unseen = [], []
    for hidden in range(1, 11):
        model = nn_gstar_sur.learn(unit, nn_gstar_sur.NnGstarOptions.of({"preset": "paper", "hidden": hidden}))
        seen.append(f"{tables.rmse(tables.one_step(nn_gstar_sur.METHOD, model, whole, span) - actual):.1f}")
        unseen.append(f"{tables.rmse(tables.one_step(nn_gstar_sur.METHOD, model, whole, later) - outcomes):.1f}")
    tables.show(
        "RMSE by hidden size",
        ["hidden units", *range(1, 11)],
        [["2005-2014, in sample", *seen], ["2015-2019", *unseen]],
    )


def by_our_backtest(unit: Panel) -> None:
    results = {f"gstar-sur, {kind}": tables.backtested("gstar-sur", unit, {"weights": kind}) for kind in WEIGHTS}
    for lags in ("1,2,3", "1,2,3,12,36"):
        results[f"gstar-sur, lags {lags}"] = tables.backtested("gstar-sur", unit, {"lags": lags})
    results["nn-gstar-sur"] = tables.backtested("nn-gstar-sur", unit, {})
    results["nn-gstar-sur, paper"] = tables.backtested("nn-gstar-sur", unit, {"preset": "paper"})
    tables.show_backtest("Our backtest of a year ahead", results | tables.backtested_baselines(unit.series))


if __name__ == "__main__":
    data = tables.data_folder(__doc__) / "stations"
    gauges = tables.load(data / "zambia-rain.xlsx", Step.DASARIAN, data / "zambia-sites.csv", variable="rain")
    by_the_paper(gauges)
    by_our_backtest(gauges)
