"""One task of a training run: fit and backtest some families on one unit of work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dasarian.core.errors import CannotFitError
from dasarian.core.series import Panel
from dasarian.families import family_named
from dasarian.store.model import Fit, Skipped, Trained
from dasarian.verification.backtest import backtest_with
from dasarian.verification.skill import skill_of


@dataclass(frozen=True)
class Task:
    """Everything that a worker needs, so that it reads no file."""

    families: Sequence[str]
    unit: Panel
    options: Mapping[str, object]


def run(task: Task) -> Trained:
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
        trained.tallies[fit.family] = {key: tallies[key] for key in fit.keys if key in tallies}
        trained.skills[fit.family] = {
            key: skill_of(each, unit.step) for key, each in trained.tallies[fit.family].items()
        }
    return trained
