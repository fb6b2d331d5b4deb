"""Calibrated forecasts of the coming year from station records.

    data = dasarian.read("exports/")
    dasarian.forecast(data, totals=["season"]).save("bulletin.html")

Each name is imported when it is first used, so that `import dasarian` costs nothing.
"""

from importlib import import_module

TYPE_CHECKING = False  # as `typing` has it, without the time that importing `typing` takes
if TYPE_CHECKING:
    from dasarian.core.errors import DasarianError as DasarianError
    from dasarian.core.errors import InputError as InputError
    from dasarian.jobs.add.job import add as add
    from dasarian.jobs.add.job import batches as batches
    from dasarian.jobs.add.record import observations as observations
    from dasarian.jobs.classify.job import classify as classify
    from dasarian.jobs.forecast.job import forecast as forecast
    from dasarian.jobs.issue.job import issue as issue
    from dasarian.jobs.issue.job import issued as issued
    from dasarian.jobs.models.job import models as models
    from dasarian.jobs.monitor.job import monitor as monitor
    from dasarian.jobs.plan.job import plan as plan
    from dasarian.jobs.scheme.job import scheme as scheme
    from dasarian.jobs.significance.job import significance as significance
    from dasarian.jobs.verify.job import verify as verify
    from dasarian.jobs.weather.job import weather as weather
    from dasarian.reading import read as read
    from dasarian.report.notebook import to_html as to_html
    from dasarian.report.output import save as save
    from dasarian.report.output import to_xarray as to_xarray
    from training.jobs import evaluate as evaluate
    from training.jobs import train as train

_HOMES = {
    "DasarianError": "dasarian.core.errors",
    "InputError": "dasarian.core.errors",
    "add": "dasarian.jobs.add.job",
    "batches": "dasarian.jobs.add.job",
    "classify": "dasarian.jobs.classify.job",
    "evaluate": "training.jobs",
    "forecast": "dasarian.jobs.forecast.job",
    "issue": "dasarian.jobs.issue.job",
    "issued": "dasarian.jobs.issue.job",
    "models": "dasarian.jobs.models.job",
    "monitor": "dasarian.jobs.monitor.job",
    "observations": "dasarian.jobs.add.record",
    "plan": "dasarian.jobs.plan.job",
    "read": "dasarian.reading",
    "scheme": "dasarian.jobs.scheme.job",
    "save": "dasarian.report.output",
    "significance": "dasarian.jobs.significance.job",
    "to_html": "dasarian.report.notebook",
    "to_xarray": "dasarian.report.output",
    "train": "training.jobs",
    "verify": "dasarian.jobs.verify.job",
    "weather": "dasarian.jobs.weather.job",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"dasarian has no {name!r}. It has: {', '.join(_HOMES)}.")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
