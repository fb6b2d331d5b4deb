"""One task of a training run: fit and backtest some families on one unit of work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dasarian.backtest import backtest
from dasarian.errors import CannotFitError
from dasarian.families import family_named
from dasarian.series import Panel
from dasarian.skill import skill_of
from dasarian.store.model import Fit, Skipped, Trained


@dataclass(frozen=True)
class Task:
    """Everything that a worker needs, so that it reads no file."""

    families: Sequence[str]
    unit: Panel
    options: Mapping[str, object]


def run(task: Task) -> Trained:
    trained, unit = Trained(), task.unit
    for name in task.families:
        try:
            trained.fits.append(Fit(name, unit.keys, family_named(name).fit_checked(unit, task.options.get(name))))
        except CannotFitError as error:
            trained.skipped += [Skipped(*key, name, error.problem) for key in unit.keys]
    for name, tallies in backtest([family_named(fit.family) for fit in trained.fits], unit, task.options).items():
        trained.tallies[name] = tallies
        trained.skills[name] = {key: skill_of(tally, unit.step) for key, tally in tallies.items()}
    return trained
