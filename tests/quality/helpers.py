import numpy as np

from dasarian.jobs.context import Context, Workspace
from dasarian.jobs.faults import checked
from dasarian.jobs.intake import observations_of
from dasarian.jobs.library import as_json
from dasarian.jobs.request import ObservationsIn

MONSOON = np.array([330, 280, 250, 150, 80, 40, 25, 20, 35, 110, 220, 300])


def showers(first="2020-01-01", count=366, seed=0):
    """Daily rain in mm, to a tenth, with a monsoon's seasons."""
    random = np.random.default_rng(seed)
    months = (np.datetime64(first) + np.arange(count)).astype("M8[M]").astype(int) % 12
    return ((random.random(count) < MONSOON[months] / 480) * random.exponential(16, count)).round(1)


def monsoon_months(years=20, seed=0):
    return (np.tile(MONSOON, years) * np.random.default_rng(seed).gamma(7, 1 / 7, 12 * years)).round(1)


def taken(data=None, model=None, **fields):
    """What a job would work with."""
    return observations_of(checked(ObservationsIn, as_json(fields)), Context(Workspace.at("none"), data), model)


def posted(values, variable="rain", start="2020-01-01", step="day", **more):
    return {"site": "station", "variable": variable, "start": start, "step": step, "values": values, **more}
