"""The tasks of a training run. Each fits and backtests some families on one unit of work."""

import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from dasarian.core.errors import CannotFitError
from dasarian.core.series import Panel
from dasarian.families import family_named
from dasarian.families.family import Fitter
from dasarian.store.model import Fit, Skipped, Trained
from dasarian.verification.backtest import backtest_with, prepare
from dasarian.verification.skill import skill_of

WATCH_SECONDS = 0.5
# The fast families fit this many series as one block. More would no longer stay in the processor's cache.
SERIES_IN_BLOCK = 32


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


def blocks(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    """The tasks in order, as one worker takes them. How many workers there are has no say, so it changes no result."""
    block: list[Task] = []
    for task in tasks:
        block.append(task)
        if len(block) == SERIES_IN_BLOCK or not family_named(task.families[0]).fits_in_request:
            yield block
            block = []
    if block:
        yield block


def run(block: Sequence[Task]) -> list[Trained]:
    _keep_freed_memory()
    fitters = [
        [family.fitter(family, task.unit, task.options.get(family.name)) for family in map(family_named, task.families)]
        for task in block
    ]
    for name in dict.fromkeys(name for task in block for name in task.families):
        prepare([fitter for own in fitters for fitter in own if fitter.family.name == name])
    return [_trained(task.unit, own) for task, own in zip(block, fitters, strict=True)]


def _trained(unit: Panel, candidates: Sequence[Fitter]) -> Trained:
    trained, fitters = Trained(), []
    for fitter in candidates:
        family = fitter.family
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
