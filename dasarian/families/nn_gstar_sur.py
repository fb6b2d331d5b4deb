"""A network with one hidden layer on the terms that GSTAR-SUR finds significant.

It trains on SUR's stacked design: a row for each site and period, which holds that site's terms and zeros for all the
others. So one output serves every site. SUR only selects the columns.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.sparse import csc_array

from dasarian.core.arrays import Flags, Floats, Ints
from dasarian.core.messages import Message
from dasarian.core.series import Panel
from dasarian.core.steps import Step
from dasarian.families.family import Fitted
from dasarian.families.gstar import estimation, space
from dasarian.families.gstar.sur import Estimate
from dasarian.families.neural.network import Network, Pass
from dasarian.families.neural.trainers import Outcome, Rows, rprop, train
from dasarian.families.options import option
from dasarian.families.point.method import Method
from dasarian.families.point.rehearsal import point_family

# Above this many sites the design is so nearly all zeros that a sparse array is faster.
DENSE_SITES = 12


@dataclass(frozen=True)
class NnGstarOptions(estimation.GstarOptions):
    PRESETS: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": {"lags": "1,2,3", "hold_out": False}}

    hidden: tuple[int, ...] = option(tuple(range(1, 11)), Message("method.hidden"), (1, 100))
    hold_out: bool = option(True, Message("method.hold_out"))
    epochs: int = option(1000, Message("method.epochs"), (1, 10_000))
    patience: int = option(20, Message("method.patience"), (1, 1000))
    seed: int = option(0, Message("method.seed"), (0, 999_999))


def selected(estimate: Estimate) -> Flags:
    """The significant terms. A site that has none keeps its strongest."""
    kept, strength = estimate.significant, np.abs(estimate.coefficients) / estimate.standard_errors
    kept[np.arange(len(kept)), strength.argmax(axis=1)] = True
    return kept


def stacked(terms: Floats, kept: Flags, wanted: Flags) -> Any:
    """The network's input for each `wanted` (period, site) of `terms`, in that order."""
    site = np.nonzero(wanted)[1]
    # The row of ones that carries the biases comes last.
    values = np.column_stack([terms[wanted], np.ones(len(site))]).astype(np.float32)
    used = np.column_stack([kept, np.ones(len(kept), dtype=bool)])[site]
    features = np.column_stack([kept.cumsum().reshape(kept.shape) - 1, np.full(len(kept), kept.sum())])[site]
    starts = np.append(0, used.sum(axis=1).cumsum())
    inputs = csc_array((values[used], features[used], starts), shape=(kept.sum() + 1, len(site)))
    return inputs.toarray() if len(kept) <= DENSE_SITES else inputs


def _network(kept: Flags, hidden: int) -> Network:
    return Network((int(kept.sum()), hidden), ("logistic",))


def learn(unit: Panel, options: NnGstarOptions) -> Fitted:
    found = estimation.estimate(unit, options)
    kept, known = selected(found.estimate), ~np.isnan(found.targets)
    term_scale, target_scale = found.design.std(axis=0) + 1e-9, np.nanstd(found.targets, axis=0) + 1e-9
    terms, targets = found.design / term_scale, (found.targets / target_scale).astype(np.float32)
    held = known & (known.cumsum(axis=0) > 0.8 * known.sum(axis=0))
    everything, early, late = (Rows(stacked(terms, kept, part), targets[part]) for part in (known, known & ~held, held))

    def trained(hidden: int, rows: Rows, **stopping: Any) -> Outcome:
        network, generator = _network(kept, hidden), np.random.default_rng([options.seed, hidden])
        start = network.nguyen_widrow(terms.min(axis=0)[kept], terms.max(axis=0)[kept], generator)
        return train(rprop, network, start, rows, **stopping)

    rows, validation = (early, late) if options.hold_out else (everything, None)
    stopping = {"epochs": options.epochs, "validation": validation, "patience": options.patience}
    trials = {hidden: trained(hidden, rows, **stopping) for hidden in options.hidden}
    hidden = min(trials, key=lambda count: trials[count].validation_mse or trials[count].training_mse)
    final = trained(hidden, everything, epochs=trials[hidden].epochs) if options.hold_out else trials[hidden]
    findings = {
        "summary": Message(
            "fit.nn_gstar", inputs=kept.sum(), hidden=hidden, epochs=final.epochs, terms=estimation.described(found)
        ),
        **found.findings,
        "coefficients": estimation.coefficient_rows(found, found.estimate),
        "network": {"inputs": int(kept.sum()), "hidden": hidden, "weights": len(final.weights), "epochs": final.epochs},
        "hidden_units": [
            {"hidden": count, "epochs": each.epochs, "training_rmse": each.training_mse**0.5}
            | {"validation_rmse": each.validation_mse and each.validation_mse**0.5}
            for count, each in trials.items()
        ],
    }
    scales = {"term_scale": term_scale, "target_scale": target_scale}
    return found.space | scales | {"kept": kept, "hidden": hidden, "network": final.weights, "findings": findings}


def project(model: Fitted, lags: Floats, origins: Ints, horizon: int) -> Floats:
    network, every = _network(model["kept"], model["hidden"]), np.ones(lags.shape[:2], dtype=bool)

    def predict(terms: Floats) -> Floats:
        inputs = stacked(terms / model["term_scale"], model["kept"], every)
        return Pass(network, model["network"], inputs).forward().reshape(every.shape) * model["target_scale"]

    return space.project(model, predict, lags, horizon)


METHOD = Method(learn=learn, project=project, refit_every=4, unusable=estimation.unusable)
FAMILY = point_family(
    METHOD,
    name="nn-gstar-sur",
    summary=Message("method.nn_gstar_sur"),
    steps=(Step.DASARIAN, Step.MONTH),
    unit="network",
    options=NnGstarOptions,
)
