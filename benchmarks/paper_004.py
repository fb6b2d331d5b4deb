"""The RBF network on Warangal's hours, by the paper's protocol and by our backtest.

    python benchmarks/paper_004.py ../shared/data

The paper scales all rows to 0-1, holds out a random third, and both chooses and reports on that third. The result
depends on the draw, so nine are made.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import paper_tables as tables
from sklearn.linear_model import ElasticNetCV
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.families import rbf

DRAWS = 9
OUTPUTS = ("least-squares", "mini-batches")


def peers(unit: Panel, options: rbf.RbfOptions) -> dict[str, list[float]]:
    """Validation MSE for each variable, on the network's own split and scale."""
    inputs, targets = ((each - each.min(axis=0)) / np.ptp(each, axis=0) for each in rbf.table(unit))
    training, held = rbf.held_out(len(inputs), options)
    scores = defaultdict(list)
    for column, target in enumerate(targets.T):
        learners = {
            "decision tree": DecisionTreeRegressor(random_state=0),
            "SVR": SVR(),
            # Its default penalty of 1 leaves nothing but the mean of data on this scale.
            "elastic net": ElasticNetCV(),
        }
        forecasts = {
            name: each.fit(inputs[training], target[training]).predict(inputs[held]) for name, each in learners.items()
        }
        forecasts["persistence"] = inputs[held, 2 * column]
        forecasts["same hour yesterday"] = inputs[held, 2 * column + 1]
        for name, forecast in forecasts.items():
            scores[name].append(float(np.mean((forecast - target[held]) ** 2)))
    return scores


def by_the_paper(unit: Panel) -> None:
    scores, found = defaultdict(list), {}
    for seed in reversed(range(DRAWS)):
        for output in OUTPUTS:
            options = rbf.RbfOptions(split="random", output=output, seed=seed)
            found[output] = rbf.learn(unit, options)["findings"]
            scores[f"RBF, {output}"].append([found[output][name]["validation_mse"] for name in rbf.VARIABLES])
        for name, pair in peers(unit, options).items():
            scores[name].append(pair)
    rows = [
        [
            name,
            *(
                f"{each[-1]:.4f}; {np.median(each):.4f} ({each.min():.4f}-{each.max():.4f})"
                for each in np.transpose(draws)
            ),
        ]
        for name, draws in scores.items()
    ]
    tables.show(
        "Validation MSE: the first draw; the median (range) of all",
        ["model", *rbf.VARIABLES],
        [*rows, ["paper", 0.0022, 0.0075]],
    )

    first = found["mini-batches"]
    print(f"\nFirst draw, mini-batches. {first['summary']}")
    for name in rbf.VARIABLES:
        grid = defaultdict(dict)
        for trial in first[name]["search"]:
            grid[trial["centres"]].setdefault(trial["nearest"], f"{trial['validation_mse']:.4f}")
        rows = [[centres, *(row.get(nearest, "-") for nearest in range(2, 12))] for centres, row in grid.items()]
        tables.show(f"Validation MSE of {name} by centres and P", ["centres", *range(2, 12)], rows)
    falls = [
        [f"{each['fall_in_r2']:.3f} ± {each['sd']:.3f}" for each in first[name]["importance"]] for name in rbf.VARIABLES
    ]
    tables.show("Permutation importance", ["input", *rbf.VARIABLES], zip(rbf.INPUTS, *falls, strict=True))


if __name__ == "__main__":
    hours = tables.load(tables.data_folder(__doc__) / "warangal" / "godishala-2021.csv", Step.HOUR)
    # The file's only gaps are six humidities of 102 %, which the reader refuses and the paper keeps.
    by_the_paper(
        hours.with_series([replace(each, values=np.nan_to_num(each.values, nan=102)) for each in hours.series])
    )
    for series in hours.series:
        results = {
            f"rbf, {each}": tables.backtested("rbf", hours, {"output": each}, series.variable) for each in OUTPUTS
        }
        tables.show_backtest(
            f"Our backtest of a day ahead, {series.variable}", results | tables.backtested_baselines([series]), 2
        )
