"""The published families' speed, as ratios of CPU time to a peer in the same run, on one thread.

    python benchmarks/families_speed.py

The first row needs PyTorch, which is no dependency of the project, and is left out without it.
"""

import tempfile
import time
from collections.abc import Callable
from datetime import date
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
from linearmodels.system import SUR
from sklearn.svm import SVR
from threadpoolctl import threadpool_limits

from dasarian.cli.printing import print_table
from dasarian.core import synthetic
from dasarian.core.series import Panel
from dasarian.families import bp_rvm, family_named, svr
from dasarian.families.gstar.sur import sur
from dasarian.families.neural.network import Network, Pass, with_ones
from dasarian.families.neural.trainers import Rows, damped_steps, rprop
from dasarian.families.point.lags import training_rows, z_scale, z_scores
from dasarian.store.versions import Store
from training.run import train

Work = Callable[[], object]
Row = list[str]
NETWORK = Network(bp_rvm.SIZES, ("logistic",) * 3)


def milliseconds(*works: Work, calls: int, rounds: int = 9) -> list[float]:
    """The least time of a call for each. They take turns, so that a busy moment falls on all."""
    best = [np.inf] * len(works)
    for _ in range(rounds):
        for position, work in enumerate(works):
            began = time.process_time()
            for _ in range(calls):
                work()
            best[position] = min(best[position], (time.process_time() - began) / calls * 1000)
    return best


def compared(work: str, peer: str, ours: float, theirs: float) -> Row:
    return [work, peer, f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}"]


def rain(years: int) -> Panel:
    panel = synthetic.station(date(2026, 1, 1), years=years)
    return panel.with_series(panel.series[:1])


def rows_of(panel: Panel, lags: int) -> list[np.ndarray]:
    return [z_scores(z_scale(panel.series[0]), each) for each in training_rows(panel.series[0], lags)]


def first_weights(inputs: np.ndarray) -> np.ndarray:
    return NETWORK.nguyen_widrow(inputs.min(axis=0), inputs.max(axis=0), np.random.default_rng(0))


def rprop_epoch() -> Row:
    """Forty epochs from the same weights on the paper's 252 rows, in single precision."""
    import torch

    torch.set_num_threads(1)
    inputs, targets = (each.astype(np.float32) for each in rows_of(rain(8), 36))
    start, epochs = first_weights(inputs).astype(np.float32), 40
    linear = [torch.nn.Linear(*pair) for pair in pairwise([*NETWORK.sizes, 1])]
    peer = torch.nn.Sequential(*[part for layer in linear for part in (layer, torch.nn.Sigmoid())][:-1])
    x, y, rows = torch.tensor(inputs), torch.tensor(targets)[:, None], Rows(with_ones(inputs), targets)

    def ours() -> None:
        training = rprop(NETWORK, start.copy(), rows)
        for _ in range(epochs + 1):
            next(training)

    def theirs() -> None:
        for layer, weights in zip(linear, NETWORK.layers(start), strict=True):
            layer.weight.data, layer.bias.data = torch.tensor(weights[:, :-1].copy()), torch.tensor(weights[:, -1])
        optimiser = torch.optim.Rprop(peer.parameters(), lr=0.07)
        for _ in range(epochs):
            optimiser.zero_grad()
            torch.nn.functional.mse_loss(peer(x), y).backward()
            optimiser.step()

    return compared("Rprop epoch", "PyTorch", *(each / epochs for each in milliseconds(ours, theirs, calls=3)))


def levenberg_marquardt_step() -> Row:
    inputs, targets = rows_of(rain(8), 36)
    run = Pass(NETWORK, first_weights(inputs), with_ones(inputs, np.float64))
    errors = targets - run.forward()
    jacobian = np.array([run.gradient(row) for row in np.eye(len(errors))])

    def by_weights() -> np.ndarray:
        matrix = jacobian.T @ jacobian
        matrix.flat[:: len(matrix) + 1] += 0.001
        return np.linalg.solve(matrix, jacobian.T @ errors)

    (ours,) = milliseconds(lambda: damped_steps(run, errors)(0.001), calls=5)
    (theirs,) = milliseconds(by_weights, calls=1, rounds=1)
    return compared("Levenberg-Marquardt step", "the 6181 × 6181 system", ours, theirs)


def regressions(sites: int) -> tuple[np.ndarray, np.ndarray]:
    """Ten years of dasarians at order 3."""
    generator = np.random.default_rng(0)
    design = generator.standard_normal((357, sites, 6))
    noise = generator.standard_normal((357, 1)) + generator.standard_normal((357, sites))
    return design, 0.1 * design.sum(axis=-1) + noise


def sur_of_four_sites() -> Row:
    design, targets = regressions(4)
    equations = {str(site): {"dependent": targets[:, site], "exog": design[:, site]} for site in range(4)}
    times = milliseconds(
        lambda: sur(design, targets), lambda: SUR(equations).fit(method="gls", cov_type="unadjusted"), calls=10
    )
    return compared("SUR, 4 sites", "linearmodels", *times)


def sur_of_a_hundred_sites() -> Row:
    design, targets = regressions(100)
    return ["SUR, 100 sites", "-", f"{milliseconds(lambda: sur(design, targets), calls=1, rounds=3)[0]:.3f}", "-", "-"]


def svr_forecast(years: int) -> Row:
    """Ours is the whole forecast with its 500 values a lead; the peer's is the 36 point values."""
    panel, family = rain(years), family_named("svr")
    with tempfile.TemporaryDirectory() as folder:
        model = train(panel, Store(folder), "timed", families=["svr"], jobs=1)
        fitted, chosen = model.fit("svr", panel.keys[0]).fitted, model.findings("svr")[0]["findings"]["chosen"]
    setting = svr.Setting(**chosen)
    inputs, targets = rows_of(panel, setting.look_back)
    peer = SVR(C=setting.c, gamma=setting.gamma, epsilon=setting.epsilon).fit(inputs, targets)

    def loop() -> None:
        path = list(targets[-setting.look_back :])
        for _ in range(36):
            path.append(peer.predict(np.array([path[-setting.look_back :]]))[0])

    times = milliseconds(lambda: family.forecast(fitted, panel, 36), loop, calls=20)
    size = f"{years} years, {len(peer.support_)} vectors of {setting.look_back}"
    return compared(f"SVR forecast, {size}", "scikit-learn", *times)


def main() -> None:
    with threadpool_limits(1):
        rows = [rprop_epoch()] if find_spec("torch") else []
        rows += [levenberg_marquardt_step(), sur_of_four_sites(), sur_of_a_hundred_sites()]
        rows += [svr_forecast(years) for years in (10, 20, 40)]
    print_table(["work", "peer", "ours, ms", "peer, ms", "times as fast"], rows, text_columns=2)


if __name__ == "__main__":
    main()
