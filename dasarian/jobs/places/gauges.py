"""The gauges or cells that places draw on."""

from collections import defaultdict
from functools import lru_cache, partial

from dasarian.core.errors import CannotFitError
from dasarian.core.series import Key, Series
from dasarian.core.space.borrowing import lengthened, with_loan
from dasarian.core.space.network import CELLS, NEIGHBOURS, Network
from dasarian.core.space.records import usual_level
from dasarian.families import DEFAULT_FAMILY, family_named
from dasarian.jobs.history import History

# An area is coloured whole on a map, so its ground must be nearer to the data than a place.
AREA_REACH_KM = 40.0
# A grid covers its own land, and this is enough for a coast that its mask cuts off.
GRID_REACH_KM = 25.0
# Temperature, humidity, wind and sunshine change more slowly across the land than rain, and have fewer stations.
SMOOTH_REACH = 1.5
RECORDS_IN_MEMORY = 2048


class Gauges:
    """All of a model's, whatever was posted, so that a place's answer depends on nothing but where it is."""

    def __init__(self, history: History, reach_km: float | None, usual_km: float) -> None:
        self.history, model, grid = history, history.model, history.grid
        self.reach_km = reach_km or (max(GRID_REACH_KM, 0.75 * grid.diagonal_km) if grid else usual_km)
        self.count = CELLS if grid else NEIGHBOURS
        self.sites = defaultdict(list)
        for key in model.keys if model else history.observations.series:
            # A gauge that is too young for a forecast must not take the ground around it from those that have one.
            if (model and key not in model.untrained) or self._can_be_fitted(key):
                self.sites[key.variable].append(history.observations.site(key.site))
        self.networks = {variable: found for variable, sites in self.sites.items() if len(found := Network(sites))}
        self.record = record = lru_cache(RECORDS_IN_MEMORY)(partial(_record, history))
        self.level = lru_cache(None)(lambda key: usual_level(record(key)))

    def reach(self, variable: str) -> float:
        return self.reach_km * (1 if variable == "rain" else SMOOTH_REACH)

    def _can_be_fitted(self, key: Key) -> bool:
        unit = self.history.panel([key])
        try:
            family_named(DEFAULT_FAMILY).check(unit.series[0])
        except CannotFitError:
            return bool(unit.lenders)
        return True


def _record(history: History, key: Key) -> Series:
    """With the years that a young gauge borrows."""
    if (model := history.model) is None:
        return lengthened(history.panel([key]))[0].series[0]
    record, fit = history.series(key), model.fit(DEFAULT_FAMILY, key)
    return with_loan(record, fit.fitted["loan"]) if fit and "loan" in fit.fitted else record
