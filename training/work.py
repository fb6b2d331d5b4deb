"""One task of a training run: fit and backtest some families on one unit of work."""

import os
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from dasarian.core.errors import CannotFitError
from dasarian.core.series import Panel
from dasarian.families import family_named
from dasarian.store.model import Fit, Skipped, Trained
from dasarian.verification.backtest import backtest_with
from dasarian.verification.skill import skill_of

WATCH_SECONDS = 0.5


@dataclass(frozen=True)
class Task:
    """Everything that a worker needs, so that it reads no file."""

    families: Sequence[str]
    unit: Panel
    options: Mapping[str, object]


@cache
def _keep_freed_memory() -> None:
    """glibc hands small heaps back to the system after every series, and fetching them again costs a tenth of the run.

    It stops once a block of this size has been freed.
    """
    np.empty(8_000_000, np.uint8)


def run(task: Task) -> Trained:
    _keep_freed_memory()
    trained, unit, fitters = Trained(), task.unit, []
    for family in map(family_named, task.families):
        fitter = family.fitter(family, unit, task.options.get(family.name))
        try:
            fitted = fitter.fit()
        except CannotFitError as error:
            reasons = dict.fromkeys(unit.keys, error.message) | fitter.left_out
        else:
            reasons = fitter.left_out
            trained.fits.append(Fit(family.name, [key for key in unit.keys if key not in reasons], fitted))
            fitters.append(fitter)
        trained.skipped += [Skipped(*key, family.name, reason) for key, reason in reasons.items()]
    for fit, tallies in zip(trained.fits, backtest_with(fitters, unit).values() if fitters else (), strict=True):
        for key in (key for key in fit.keys if key in tallies):
            trained.skills[fit.family][key] = skill_of(tallies[key], unit.step)
            trained.tallies[fit.family][key] = replace(tallies[key], total_losses=None)
    return trained


def end_with(parent: int) -> None:
    """Makes this worker end when the run that started it has, since a killed run cannot tell it to."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
