"""What a model family declares about itself."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.paths import Forecast
from dasarian.core.series import Key, Panel, Series
from dasarian.core.space.borrowing import lengthened
from dasarian.core.steps import Step
from dasarian.families.hindcasts import INDEX_DELAY, Collector, Hindcasts
from dasarian.families.options import Options

# Arrays and plain values only, so that an artifact outlives library upgrades. What is under "findings" is for people.
Fitted = dict[str, Any]


@dataclass(frozen=True)
class NoOptions(Options):
    pass


class Fitter:
    """One family at work on one unit: its fit, and the forecasts of its backtest. This kind refits at every origin."""

    def __init__(self, family: "Family", unit: Panel, options: object | None = None) -> None:
        self.family, self.unit, self.options = family, unit, options or family.options()
        # The series that `fit` went on without, and why.
        self.left_out: dict[Key, Message] = {}
        # The deciles of the hindcasts with no knowledge of the present year, where `hindcasts` can set them.
        self.blind: Hindcasts | None = None

    @classmethod
    def prepare(cls, backtests: Mapping[Self, tuple[Sequence[int], Sequence[int]]]) -> None:
        """A chance to work on several units as one block. Each comes with what its `hindcasts` will be asked for."""

    def fit(self) -> Fitted:
        return self.family.fit_checked(self.unit, self.options)

    def issue(self, past: Panel) -> list[Forecast]:
        """A cycle's forecasts from `past`, which is the unit as it was known at an origin."""
        return self.family.forecast(self.family.fit_checked(past, self.options), past, past.step.cycle)

    def issued(self, origins: Iterable[int]) -> Iterator[Forecast]:
        """What would have been issued at each origin, leaving out those that the past could not support."""
        for origin in sorted(origins):
            with suppress(CannotFitError):
                yield from self.issue(self.unit.until(origin, index_delay=INDEX_DELAY))

    def hindcasts(self, origins: Sequence[int], earlier: Sequence[int] = ()) -> dict[Key, Hindcasts]:
        """For the backtest. A family that is fast enough also forecasts the near totals from `earlier` origins."""
        collectors: dict[Key, Collector] = defaultdict(Collector)
        for forecast in self.issued(origins):
            collectors[forecast.key].add(forecast)
        return {key: collector.hindcasts() for key, collector in collectors.items()}


@dataclass(frozen=True, kw_only=True)
class Family:
    """`fit(panel, options)` and `forecast(fitted, panel, horizon)` each get one unit of work.

    A forecast starts at `panel.end`, and the panel may hold observations that the fit never saw.
    """

    name: str
    summary: str
    fit: Callable[[Panel, Any], Fitted]
    forecast: Callable[[Fitted, Panel, int], list[Forecast]]
    # The steps that it works at, and the observed periods that each series needs.
    minimum_history: Mapping[Step, int]
    variables: Collection[str] | None = None  # None for all
    # One series, all of a site's variables, or one variable at all sites.
    unit: Literal["series", "site", "network"] = "series"
    options: type[Options] = NoOptions
    fits_in_request: bool = False
    borrows: bool = False  # whether a short record is first lengthened from its neighbours'
    fitter: Callable[["Family", Panel, Any], Fitter] = Fitter

    def suits(self, series: Series) -> bool:
        return series.step in self.minimum_history and (self.variables is None or series.variable in self.variables)

    def check_step(self, step: Step) -> None:
        if step not in self.minimum_history:
            raise CannotFitError("family.other_step", "step", family=self.name, step=step, steps=self.minimum_history)

    def check(self, series: Series) -> None:
        """Raises CannotFitError with the reason when this series cannot be fitted."""
        self.check_step(series.step)
        if not self.suits(series):
            raise CannotFitError("family.other_variable", "family", family=self.name, variables=self.variables)
        observed, needed = np.count_nonzero(~np.isnan(series.values)), self.minimum_history[series.step]
        if observed < needed:
            raise CannotFitError(
                "family.too_short", "series", family=self.name, needed=needed, step=series.step, observed=observed
            )

    def units(self, panel: Panel) -> list[Panel]:
        """The panel split into this family's units of work."""
        groups: dict[object, list[Series]] = defaultdict(list)
        for series in panel.series:
            groups[{"series": series.key, "site": series.site, "network": series.variable}[self.unit]].append(series)
        return [panel.with_series(members) for members in groups.values()]

    def fit_checked(self, unit: Panel, options: object | None = None) -> Fitted:
        unit, loan = lengthened(unit) if self.borrows and unit.lenders else (unit, None)
        for series in unit.series:
            self.check(series)
        fitted = self.fit(unit, options or self.options())
        return fitted | {"loan": loan} if loan else fitted
