"""Hourly temperature and humidity, each by a radial basis function network on the same five inputs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats, Ints
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.series import Key, Panel
from dasarian.core.steps import Step
from dasarian.families.family import Fitted
from dasarian.families.neural import radial
from dasarian.families.options import Options, option
from dasarian.families.point.lags import reach, recurse
from dasarian.families.point.method import Method
from dasarian.families.point.rehearsal import point_family

VARIABLES = ("temperature", "humidity")
INPUTS = ("temperature 1 h before", "temperature 24 h before", "humidity 1 h before", "humidity 24 h before", "season")
# From January: 1 is Warangal's winter, 2 its summer and 0 its rains.
SEASONS = np.array([1, 1, 2, 2, 2, 2, 0, 0, 0, 0, 1, 1])
MEMORY = 24
FEWEST_ROWS = 72
SHUFFLES = 5


@dataclass(frozen=True)
class RbfOptions(Options):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": {"output": "mini-batches", "split": "random"}}

    centres: tuple[int, ...] = option((4, 6, 8, 10, 12), Message("method.centres"), (2, 200))
    nearest: tuple[int, ...] = option(tuple(range(2, 13)), Message("method.nearest"), (1, 200))
    output: Literal["least-squares", "mini-batches"] = option("least-squares", Message("method.output"))
    batch: tuple[int, ...] = option((32, 8, 16, 64, 128), Message("method.batch"), (1, 100_000))
    split: Literal["last", "random"] = option("last", Message("method.split"))
    seed: int = option(0, Message("method.centres_seed"), (0, 999_999))


def inputs_of(windows: Floats, hours: Ints) -> Floats:
    """The five inputs for each of `hours`, from (row, [temperature, humidity], hour) windows of the day before it."""
    season = SEASONS[periods.periods_of(Step.MONTH, periods.starts_of(Step.HOUR, hours)) % 12]
    return np.column_stack([windows[:, :, [-1, 0]].reshape(-1, 4), season])


def table(unit: Panel) -> tuple[Floats, Floats]:
    """The inputs and the (row, [temperature, humidity]) targets of each hour for which all were observed."""
    values = unit.matrix()[_order(unit)]
    windows = np.lib.stride_tricks.sliding_window_view(values[:, :-1], MEMORY, axis=1).swapaxes(0, 1)
    inputs, targets = inputs_of(windows, np.arange(unit.start + MEMORY, unit.end)), values[:, MEMORY:].T
    whole = ~np.isnan(inputs).any(axis=1) & ~np.isnan(targets).any(axis=1)
    return inputs[whole], targets[whole]


def _order(unit: Panel) -> list[int]:
    return [[series.variable for series in unit.series].index(name) for name in VARIABLES]


def min_max(values: Floats) -> Floats:
    """Each column's minimum and range."""
    return np.array([values.min(axis=0), np.maximum(np.ptp(values, axis=0), 1e-9)])


def fit_output(rows: Floats, targets: Floats, centres: Floats, setting: Mapping[str, int], seed: int) -> Fitted:
    """`setting` has `nearest`, and `batch` for mini-batches."""
    sigmas = radial.widths(centres, setting["nearest"])
    hidden = radial.hidden_layer(rows, centres, sigmas)
    if "batch" in setting:
        weights, epochs = radial.mini_batches(hidden, targets, setting["batch"], seed)
    else:
        weights, epochs = radial.least_squares(hidden, targets), None
    error = float(np.mean((hidden @ weights - targets) ** 2))
    return {"centres": centres, "widths": sigmas, "weights": weights, "epochs": epochs, "training_mse": error}


def predict(network: Fitted, rows: Floats) -> Floats:
    return radial.hidden_layer(rows, network["centres"], network["widths"]) @ network["weights"]


def search(
    training: tuple[Floats, Floats], held: tuple[Floats, Floats], centres: Mapping[int, Floats], options: RbfOptions
) -> dict[str, Any]:
    """The best centres and width on the `held` rows, then the best batch size, and the importance of each input."""
    trials: list[tuple[float, dict[str, int], Fitted]] = []

    def mse(network: Fitted, rows: Floats) -> float:
        return float(np.mean((predict(network, rows) - held[1]) ** 2))

    def best_after(settings: list[dict[str, int]]) -> tuple[float, dict[str, int], Fitted]:
        for setting in settings:
            network = fit_output(*training, centres[setting["centres"]], setting, options.seed)
            trials.append((mse(network, held[0]), setting, network))
        return min(trials, key=lambda trial: trial[0])

    first, *others = [{"batch": size} for size in options.batch] if options.output == "mini-batches" else [{}]
    pairs = dict.fromkeys((count, min(nearest, count - 1)) for count in centres for nearest in options.nearest)
    _, shape, _ = best_after([{"centres": count, "nearest": nearest} | first for count, nearest in pairs])
    error, chosen, network = best_after([shape | batch for batch in others])

    generator, importance = np.random.default_rng(options.seed), []
    for column, name in enumerate(INPUTS):
        shuffled, drops = held[0].copy(), []
        for _ in range(SHUFFLES):
            generator.shuffle(shuffled[:, column])
            drops.append((mse(network, shuffled) - error) / max(held[1].var(), 1e-12))
        importance.append({"input": name, "fall_in_r2": np.mean(drops), "sd": np.std(drops)})
    tried = [
        setting | {"epochs": each["epochs"], "training_mse": each["training_mse"], "validation_mse": score}
        for score, setting, each in trials
    ]
    return {"chosen": chosen, "validation_mse": error, "importance": importance, "search": tried}


def held_out(count: int, options: RbfOptions) -> tuple[Ints, Ints]:
    """The rows to train on, 67 %, and the rest."""
    rows = np.random.default_rng(options.seed).permutation(count) if options.split == "random" else np.arange(count)
    return rows[: count * 67 // 100], rows[count * 67 // 100 :]


def learn(unit: Panel, options: RbfOptions) -> Fitted:
    inputs, targets = table(unit)
    if len(inputs) < FEWEST_ROWS:
        raise CannotFitError("family.few_hours", "series", needed=FEWEST_ROWS, found=len(inputs))
    scales = {"inputs": min_max(inputs), "targets": min_max(targets)}
    rows, outputs = _scaled(inputs, scales["inputs"]), _scaled(targets, scales["targets"])
    training, held = held_out(len(rows), options)
    centres = {count: radial.k_means(rows[training], count, options.seed) for count in options.centres}
    unseen = _within_seasons(rows[held], rows[training, -1].min(), rows[training, -1].max())
    findings, networks = {}, []
    for name, output in zip(VARIABLES, outputs.T, strict=True):
        findings[name] = search((rows[training], output[training]), (unseen, output[held]), centres, options)
        chosen = findings[name]["chosen"]
        final = radial.k_means(rows, chosen["centres"], options.seed)
        networks.append(fit_output(rows, output, final, chosen, options.seed))
    first, second = (Message("fit.rbf_network", name=name, **found["chosen"]) for name, found in findings.items())
    summary = Message("fit.rbf", first=first, second=second)
    model = {"memory": MEMORY, "order": _order(unit), "reach": np.array([reach(series) for series in unit.series])}
    model |= {"last_season": rows[:, -1].max(), "scales": scales, "networks": networks}
    return model | {"findings": {"summary": summary, "rows": len(rows), **findings}}


def _scaled(values: Floats, scale: Floats) -> Floats:
    return (values - scale[0]) / scale[1]


def _within_seasons(rows: Floats, low: float, high: float) -> Floats:
    """A season that training never met counts as the nearest that it did."""
    return np.column_stack([rows[:, :-1], rows[:, -1].clip(low, high)])


def project(model: Fitted, lags: Floats, origins: Ints, horizon: int) -> Floats:
    order, (least, span) = model["order"], model["scales"]["targets"]

    def next_hour(windows: Floats, lead: int) -> Floats:
        rows = _scaled(inputs_of(windows, origins + lead), model["scales"]["inputs"])
        rows = _within_seasons(rows, 0, model["last_season"])
        return np.column_stack([predict(network, rows) for network in model["networks"]]) * span + least

    # An order of two things is its own inverse.
    return recurse(next_hour, lags[:, order], horizon, *model["reach"][order].T)[:, order]


def unusable(unit: Panel, options: RbfOptions) -> dict[Key, Message]:
    reason = Message("family.needs_both")
    return {} if len(unit.series) == len(VARIABLES) else dict.fromkeys(unit.keys, reason)


METHOD = Method(learn=learn, project=project, refit_every=15, unusable=unusable)
FAMILY = point_family(
    METHOD,
    name="rbf",
    summary=Message("method.rbf"),
    steps=(Step.HOUR,),
    variables=VARIABLES,
    unit="site",
    options=RbfOptions,
)
