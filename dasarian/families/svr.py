"""Support vector regression of the next period on the last few, in z-scores, and a year by recursion.

scikit-learn solves it. The model keeps the support vectors and their coefficients, and forecasts with numpy alone.
"""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.families.family import Fitted
from dasarian.families.options import Options, option
from dasarian.families.point.lags import recurse_in_z, training_rows, z_scale, z_scores
from dasarian.families.point.method import Method
from dasarian.families.point.rehearsal import point_family

# The time of a fit grows with the square of its rows, so the search sees only the latest.
SEARCH_ROWS = 720
MOST_ITERATIONS = 1_000_000
Kernel = Literal["rbf", "linear", "polynomial", "sigmoid"]


@dataclass(frozen=True)
class SvrOptions(Options):
    """Each list holds the candidates of the search, which starts from the first."""

    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {"kernel": "rbf", "look_back": 25, "c": 1, "gamma": 0.01, "epsilon": 0.1},
        "paper-grid": {
            "kernel": "rbf,linear,polynomial,sigmoid",
            "look_back": "25,5,10,15,20",
            "c": "1,2,3,4,5,6,7,8,9",
            "gamma": "0.01,0.0001,0.0005,0.001,0.002,0.005,0.02,0.03,0.04,0.05,0.06,0.07,0.08,0.09,0.1,0.5,1,5,10,100",
            "epsilon": "0.1,0.001,0.005,0.01,0.05,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9",
        },
    }

    kernel: tuple[Kernel, ...] = option(("rbf",), Message("method.kernels"))
    look_back: tuple[int, ...] = option((), Message("method.look_back"), (1, 360))
    c: tuple[float, ...] = option((1.0, 0.3, 3.0), Message("method.c"), (1e-4, 1000))
    gamma: tuple[float, ...] = option((0.01, 0.003, 0.03), Message("method.gamma"), (1e-6, 100))
    epsilon: tuple[float, ...] = option((0.1, 0.3), Message("method.epsilon"), (0, 2))
    degree: int = option(3, Message("method.degree"), (1, 6))
    offset: float = option(0.0, Message("method.offset"), (-10, 10))


class Setting(NamedTuple):
    kernel: str
    look_back: int
    c: float
    gamma: float
    epsilon: float
    degree: int = 3
    offset: float = 0.0


def solve(inputs: Floats, targets: Floats, setting: Setting) -> Fitted | None:
    """The machine for the last `look_back` columns of `inputs`, or None if the solver does not converge."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVR

    solver = SVR(
        kernel={"polynomial": "poly"}.get(setting.kernel, setting.kernel),
        C=setting.c,
        gamma=setting.gamma,
        epsilon=setting.epsilon,
        degree=setting.degree,
        coef0=setting.offset,
        max_iter=MOST_ITERATIONS,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        solver.fit(inputs[:, -setting.look_back :], targets)
    if solver.fit_status_:
        return None
    vectors, coefficients = solver.support_vectors_.reshape(-1, setting.look_back).T, solver.dual_coef_.ravel()
    # Every kernel is a function of x·vectors + offsets, so γ is multiplied in once, here.
    arrays = {"vectors": setting.gamma * vectors, "offsets": np.array(setting.offset), "coefficients": coefficients}
    if setting.kernel == "linear":
        arrays |= {"vectors": vectors, "offsets": np.array(0.0)}
    elif setting.kernel == "rbf":
        arrays |= {"vectors": 2 * arrays["vectors"], "offsets": -setting.gamma * np.square(vectors).sum(axis=0)}
        # This kernel lies within 0 and 1, where single precision is enough and twice as fast.
        arrays = {name: array.astype(np.float32, order="C") for name, array in arrays.items()}
    return setting._asdict() | arrays | {"intercept": float(solver.intercept_[0])}


def predictor(machine: Fitted) -> Callable[..., Floats]:
    """From (..., lag) inputs to Σ aᵢ·K(xᵢ, x) + b."""
    vectors, offsets, coefficients = machine["vectors"], machine["offsets"], machine["coefficients"]
    gamma, intercept = machine["gamma"], machine["intercept"]
    kernels: dict[str, Callable[[Floats, Floats], Floats]] = {
        "linear": lambda products, x: products,
        "polynomial": lambda products, x: products ** machine["degree"],
        "sigmoid": lambda products, x: np.tanh(products),
        "rbf": lambda products, x: np.exp(products.T - gamma * np.vecdot(x, x)).T,
    }
    kernel = kernels[machine["kernel"]]
    return lambda x, lead=0: kernel(x.dot(vectors) + offsets, x).dot(coefficients) + intercept


def search(inputs: Floats, targets: Floats, options: SvrOptions, look_backs: tuple[int, ...]) -> dict[Setting, float]:
    """The RMSE on the last fifth of the rows of each setting tried. As in the paper, one thing varies at a time."""
    split = len(targets) * 4 // 5
    tried: dict[Setting, float] = {}

    @cache
    def rmse(setting: Setting) -> float:
        if (machine := solve(inputs[:split], targets[:split], setting)) is None:
            return np.inf
        errors = predictor(machine)(inputs[split:, -setting.look_back :]) - targets[split:]
        return tried.setdefault(setting, float(np.sqrt(np.mean(errors**2))))

    lists: dict[str, tuple[Any, ...]] = {
        "look_back": look_backs,
        "c": options.c,
        "gamma": options.gamma,
        "epsilon": options.epsilon,
    }
    for kernel in options.kernel:
        best = Setting(
            kernel, look_backs[0], options.c[0], options.gamma[0], options.epsilon[0], options.degree, options.offset
        )
        for name, candidates in lists.items():
            if (kernel, name) != ("linear", "gamma"):
                best = min((best._replace(**{name: value}) for value in candidates), key=rmse)
    return tried


def learn(unit: Panel, options: SvrOptions) -> Fitted:
    (series,), cycle = unit.series, unit.step.cycle
    scale, look_backs = z_scale(series), options.look_back or (cycle, 2 * cycle + 1)

    def rows(lags: int) -> list[Floats]:
        return [z_scores(scale, each) for each in training_rows(series, lags)]

    inputs, targets = rows(max(look_backs))
    tried = search(inputs[-SEARCH_ROWS:], targets[-SEARCH_ROWS:], options, look_backs)
    for best in sorted(tried, key=tried.__getitem__):
        inputs, targets = rows(best.look_back)
        if machine := solve(inputs, targets, best):
            break
    else:
        raise CannotFitError("family.not_converged", "options")
    findings = {
        "summary": Message("fit.svr", **best._asdict()),
        "chosen": best._asdict(),
        "rows": len(targets),
        "support_vectors": len(machine["coefficients"]),
        "search": [each._asdict() | {"validation_rmse": rmse * scale["sd"]} for each, rmse in tried.items()],
    }
    return {"memory": best.look_back, "scale": scale, "machine": machine, "findings": findings}


def project(model: Fitted, lags: Floats, origins: Ints, horizon: int) -> Floats:
    machine = model["machine"]
    return recurse_in_z(predictor(machine), model["scale"], lags.astype(machine["vectors"].dtype), horizon)


METHOD = Method(learn=learn, project=project, refit_every=4)
FAMILY = point_family(
    METHOD,
    name="svr",
    summary=Message("method.svr"),
    steps=(Step.DASARIAN, Step.MONTH),
    options=SvrOptions,
)
