"""SVR's four kernels on north-west India's monthly rain, by the paper's protocol and by our backtest.

    python benchmarks/paper_002.py ../shared/data

The paper trains on the first 1,104 months and scores one month ahead in the last 276. Errors are in mm a month.
"""

import paper_tables as tables

from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.families import svr

# The paper's Table 6: its best settings, and the test RMSE that it reports on its own series.
PUBLISHED = {
    "linear": ({"c": 9, "gamma": 0.9}, 26.54),
    "polynomial": ({"c": 1, "gamma": 0.1}, 27.68),
    "rbf": ({"c": 1, "gamma": 0.01}, 24.81),
    "sigmoid": ({"c": 2, "gamma": 0.0006}, 25.47),
}
SETTINGS = {kernel: {"preset": "paper", "kernel": kernel} | given for kernel, (given, _) in PUBLISHED.items()}
LOOK_BACKS = (5, 10, 15, 20, 25)


def by_the_paper(unit: Panel) -> None:
    (series,), split = unit.series, unit.start + 1104
    testing = range(split, unit.end)

    def scored(given: dict) -> tuple[str, str]:
        model = svr.learn(unit.until(split), svr.SvrOptions.of(given))
        spans = [range(unit.start + model["memory"], split), testing]
        errors = [
            tables.one_step(svr.METHOD, model, unit, span) - series.between(span.start, span.stop) for span in spans
        ]
        return " / ".join(f"{tables.rmse(each):.1f}" for each in errors), model["findings"]["summary"]

    rows = [
        [kernel, *(scored(given | {"look_back": lags})[0] for lags in LOOK_BACKS), PUBLISHED[kernel][1]]
        for kernel, given in SETTINGS.items()
    ]
    tables.show(
        "Training / test RMSE by look-back, with the paper's settings", ["kernel", *LOOK_BACKS, "paper, test"], rows
    )
    rows = [["default search", *scored({})], ["paper's grid", *scored({"preset": "paper-grid"})]]
    for name, forecast in tables.one_step_baselines(series, testing, split).items():
        rows.append([name, f"- / {tables.rmse(forecast - series.between(split, unit.end)):.1f}", "-"])
    tables.show("With the search inside the training years", ["forecast", "training / test RMSE", "chosen"], rows)


if __name__ == "__main__":
    region = tables.load(tables.data_folder(__doc__) / "india" / "north-west-standin.csv", Step.MONTH)
    by_the_paper(region)
    results = {
        name: tables.backtested("svr", region, given) for name, given in (SETTINGS | {"our default": {}}).items()
    }
    tables.show_backtest("Our backtest of a year ahead", results | tables.backtested_baselines(region.series))
