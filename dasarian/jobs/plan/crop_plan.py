"""One crop's plantings, and a sequence of crops, as parts of the result."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dasarian.classes.scales import Scale
from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.paths import sorted_quantiles
from dasarian.core.steps import Step
from dasarian.crops import water
from dasarian.crops.balance import Calendar, Field, terms_at
from dasarian.crops.choice import Option, best_planting, best_sequence, failure_of, runs_of
from dasarian.crops.conditions import Conditions
from dasarian.jobs.plan import advice
from dasarian.jobs.plan.parts import (
    Chosen,
    CropPlan,
    CropSequence,
    DasarianWater,
    DateSpan,
    Definition,
    Planting,
    Schedule,
    Spread,
    Wrsi,
)

WRSI = Scale(
    "failure",
    ("poor", "from", 50),
    ("mediocre", "from", 60),
    ("average", "from", advice.AVERAGE),
    ("good", "from", 95),
    ("very_good", "from", 99.5),
)


def crop_plan(field: Field, options: Sequence[Option], levels: Sequence[float], listed: int | None) -> CropPlan:
    """`listed` is the planting date whose schedule is wanted, if not the best."""
    calendar, totals = options[0].calendar, options[0].balance
    option, best, run = best_planting(options)
    safe = np.any([each.safe for each in options], axis=0)
    demands, met = _rounded(totals.demand.mean(axis=1)), _spreads(totals.satisfaction, levels)
    failures = [each.failure.tolist() for each in options]
    flooded, cold = calendar.crop.flooded, totals.too_cold.mean(axis=1).tolist()
    plantings = tuple(
        Planting(
            **_dates(calendar, date),
            demand=demands[date],
            irrigation=irrigation,
            wrsi=None if flooded else Wrsi(**vars(met[date]), label=WRSI.label(met[date].mean)),
            rain_share=met[date] if flooded else None,
            failure=failures[0][date],
            shortfall=failures[1][date] if len(failures) > 1 else None,
            too_cold=None if field.temperature is None else cold[date],
            safe=bool(safe[date]),
        )
        for date, irrigation in enumerate(_spreads(totals.irrigation, levels))
    )

    def span(run: tuple[int, int]) -> DateSpan:
        return DateSpan(first=plantings[run[0]].date, last=plantings[run[1]].date)

    chosen, window, shown = _chosen(option, best), span(run) if run else None, best if listed is None else listed
    return CropPlan(
        name=calendar.crop.name,
        definition=Definition(**{name: each for name, each in vars(calendar.crop).items() if name != "schedule_from"}),
        best=chosen if window else None,
        window=window,
        safe_windows=tuple(map(span, runs_of(safe))),
        least_risky=None if window else chosen,
        advice=advice.for_crop(chosen, window, field.conditions, _never_warm(option)),
        plantings=plantings,
        schedule=Schedule(**_dates(calendar, shown), dasarians=_schedule(field, calendar, shown)),
    )


def crop_sequence(options: Sequence[Option], conditions: Conditions, levels: Sequence[float]) -> CropSequence:
    if not (sequence := best_sequence(options, conditions)):
        verdict = advice.for_no_sequence(conditions, all(map(_never_warm, options)))
        return CropSequence(crops=(), failure=None, irrigation=None, advice=verdict)
    plantings = tuple(_chosen(option, date) for option, date in sequence)
    failure = float(failure_of(np.sum([option.claim[date] for option, date in sequence], axis=0), conditions))
    given = np.sum([option.balance.irrigation[date] * option.irrigated for option, date in sequence], axis=0)
    (irrigation,) = _spreads(given[None], levels)
    verdict = advice.for_sequence(plantings, failure)
    return CropSequence(crops=plantings, failure=failure, irrigation=irrigation, advice=verdict)


def _never_warm(option: Option) -> bool:
    return bool(option.balance.too_cold.mean(axis=1).min() > option.conditions.risk)


def _rounded(values: Floats, decimals: int = 1) -> Any:
    return values.astype(float).round(decimals).tolist()


def _spreads(values: Floats, levels: Sequence[float]) -> list[Spread]:
    """The mean and quantiles of each row."""
    names, means = [str(level) for level in levels], _rounded(values.mean(axis=1))
    rows = _rounded(sorted_quantiles(np.sort(values), levels))
    return [
        Spread(mean=mean, quantiles=dict(zip(names, row, strict=True))) for mean, row in zip(means, rows, strict=True)
    ]


def _dates(calendar: Calendar, date: int) -> dict[str, str]:
    day = int(calendar.first_days[date])
    planted = day + calendar.lead_in
    days = {"date": day, "planted": planted, "harvest": planted + calendar.crop.days - 1}
    return {name: periods.label(Step.DAY, each) for name, each in days.items()}


def _chosen(option: Option, date: int) -> Chosen:
    return Chosen(
        crop=option.calendar.crop.name,
        **_dates(option.calendar, date),
        irrigated=option.irrigated,
        failure=float(option.failure[date]),
        irrigation=_rounded(option.balance.irrigation[date].mean()),
        satisfaction=_rounded(option.balance.satisfaction[date].mean()),
    )


def _schedule(field: Field, calendar: Calendar, date: int) -> tuple[DasarianWater, ...]:
    count, conditions = int(calendar.lengths[date]), field.conditions
    terms, cell = terms_at(field, calendar, slice(count), date, slice(date, date + count)), (slice(count), date)
    need, days = terms.need, calendar.days[cell]
    design = sorted_quantiles(np.sort(need), [1 - conditions.risk])[:, 0]
    columns = {
        "start": periods.labels(Step.DASARIAN, calendar.start + date, count),
        "days": days.astype(int).tolist(),
        "kc": _rounded(calendar.kc_days[cell] / np.maximum(calendar.growing[cell], 1), 2),
        "crop_use": _rounded(terms.crop_use.mean(axis=1)),
        "preparation": _rounded((terms.preparation + np.zeros((count, 1))).mean(axis=1)),
        "percolation": _rounded(calendar.percolation[cell]),
        "layer_replacement": _rounded(calendar.replacement[cell]),
        "effective_rain": _rounded(terms.effective_rain.mean(axis=1)),
        "irrigation": _rounded(need.mean(axis=1)),
        "irrigation_at_risk": _rounded(design),
        "intake": _rounded(water.intake(design / days, conditions.efficiency), 2),
    }
    return tuple(DasarianWater(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True))
