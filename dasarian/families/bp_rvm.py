"""A 36-73-37-19-1 network that predicts the next dasarian from the last 36, and a year by recursion.

With `kernel`, each input first passes through exp(−γz²): the paper's BP-RVM. Without, it is the paper's BP.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from dasarian.core.arrays import Floats, Ints
from dasarian.core.messages import Message
from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.families.family import Fitted
from dasarian.families.neural.network import Network, Pass, with_ones
from dasarian.families.neural.trainers import Outcome, Rows, levenberg_marquardt, rprop, train
from dasarian.families.options import Options, option
from dasarian.families.point.lags import recurse_in_z, training_rows, z_scale, z_scores
from dasarian.families.point.method import Method
from dasarian.families.point.rehearsal import point_family

SIZES = (36, 73, 37, 19)
FOLDS = 5
_TRAINERS = {"rprop": (rprop, np.float32), "lm": (levenberg_marquardt, np.float64)}


@dataclass(frozen=True)
class BpRvmOptions(Options):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {"kernel": True, "activation": "radbas", "training": "rprop", "early_stopping": False, "seeds": 1}
    }

    kernel: bool = option(False, Message("method.input_kernel"))
    gamma: float = option(0.01, Message("method.gamma"), (1e-4, 10))
    activation: Literal["logistic", "radbas"] = option("logistic", Message("method.activation"))
    training: Literal["rprop", "lm"] = option("rprop", Message("method.training"))
    early_stopping: bool = option(True, Message("method.early_stopping"))
    patience: int = option(6, Message("method.patience"), (1, 1000))
    epochs: int = option(1000, Message("method.epochs"), (1, 10_000))
    goal: float = option(0.001, Message("method.goal"), (0, 1))
    seeds: int = option(5, Message("method.seeds"), (1, 50))
    seed: int = option(0, Message("method.seed"), (0, 999_999))


def kernel(z: Floats, gamma: float) -> Floats:
    return np.exp(-gamma * z**2)


def _network(activation: str) -> Network:
    return Network(SIZES, (activation, "logistic", "logistic"))


def _features(model: Fitted, z: Floats) -> Floats:
    """The kernel's values barely leave 1, so they are standardised again."""
    return z if model["kernel"] is None else z_scores(model["kernel"], kernel(z, model["kernel"]["gamma"]))


def _train_one(inputs: Floats, targets: Floats, options: BpRvmOptions, member: int) -> Outcome:
    """Each member holds out another fifth of the record, from the last back, so together they learn from all of it."""
    (trainer, dtype), network = _TRAINERS[options.training], _network(options.activation)
    held = np.arange(len(targets)) * FOLDS // len(targets) == FOLDS - 1 - member % FOLDS
    held &= options.early_stopping
    rows, validation = (Rows(with_ones(inputs[part], dtype), targets[part].astype(dtype)) for part in (~held, held))
    start = network.nguyen_widrow(inputs.min(axis=0), inputs.max(axis=0), np.random.default_rng([options.seed, member]))
    return train(
        trainer,
        network,
        start,
        rows,
        epochs=options.epochs,
        goal=options.goal,
        validation=validation if options.early_stopping else None,
        patience=options.patience,
    )


def learn(unit: Panel, options: BpRvmOptions) -> Fitted:
    (series,) = unit.series
    model: Fitted = {"memory": SIZES[0], "activation": options.activation, "scale": z_scale(series), "kernel": None}
    inputs, targets = (z_scores(model["scale"], each) for each in training_rows(series, SIZES[0]))
    if options.kernel:
        passed = kernel(inputs, options.gamma)
        model["kernel"] = {"gamma": options.gamma, "mean": passed.mean(), "sd": max(passed.std(), 1e-9)}
    outcomes = [_train_one(_features(model, inputs), targets, options, member) for member in range(options.seeds)]
    name = "BP-RVM" if options.kernel else "BP"
    epochs = [outcome.epochs for outcome in outcomes]
    findings = {
        "summary": Message(
            "fit.bp_rvm", name=name, activation=options.activation, training=options.training, epochs=epochs
        ),
        "rows": len(targets),
        "networks": [{key: value for key, value in vars(each).items() if key != "weights"} for each in outcomes],
    }
    return model | {"weights": np.array([each.weights for each in outcomes], np.float32), "findings": findings}


def project(model: Fitted, lags: Floats, origins: Ints, horizon: int) -> Floats:
    inputs = with_ones(lags[:, 0])
    networks = Pass(_network(model["activation"]), model["weights"], inputs)

    def predict(window: Floats, lead: int) -> Floats:
        inputs[:-1] = _features(model, window).T.reshape(SIZES[0], -1)
        return networks.forward().mean(axis=0).reshape(window.shape[:-1])

    return recurse_in_z(predict, model["scale"], lags, horizon)


METHOD = Method(learn=learn, project=project, refit_every=4)
FAMILY = point_family(
    METHOD,
    name="bp-rvm",
    summary=Message("method.bp_rvm"),
    steps=(Step.DASARIAN,),
    options=BpRvmOptions,
)
