"""One planting's water, dasarian by dasarian."""

from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.parts import from_columns
from dasarian.core.paths import sorted_quantiles
from dasarian.core.steps import Step
from dasarian.crops import water
from dasarian.crops.balance import terms_at
from dasarian.crops.calendar import Calendar
from dasarian.crops.field import Field
from dasarian.jobs.plan.parts import DasarianWater


def rounded(values: Floats, decimals: int = 1) -> Any:
    """As Python's own numbers."""
    return values.astype(float).round(decimals).tolist()


def water_by_dasarian(field: Field, calendar: Calendar, date: int) -> tuple[DasarianWater, ...]:
    """Sums and differences are of the rounded figures, so that a row adds up as it is printed."""
    count, conditions = int(calendar.lengths[date]), field.conditions
    place = (slice(count), date, slice(date, date + count))
    terms, cell = terms_at(field, calendar, *place), place[:2]
    need, days = terms.need, calendar.days[cell]
    uses = {
        "crop_use": terms.crop_use.mean(axis=1),
        "preparation": (terms.preparation + np.zeros((count, 1))).mean(axis=1),
        "percolation": conditions.percolation * calendar.flooded[cell],
        "layer_replacement": conditions.layer_replacement * calendar.layers[cell],
    }
    shown = np.array([*uses.values()], dtype=float).round(1)
    demand = shown.sum(axis=0)
    irrigation = np.minimum(rounded(need.mean(axis=1)), demand)
    at_risk = sorted_quantiles(np.sort(need), [1 - conditions.risk])[:, 0]
    dependable = terms_at(field.dependable(calendar.crop.flooded), calendar, *place).effective_rain[:, 0]
    requirement = np.maximum(demand - rounded(dependable), 0) / days
    columns = {
        "start": [periods.label(Step.DASARIAN, calendar.start + date + age) for age in range(count)],
        "days": days.astype(int).tolist(),
        "kc": rounded(calendar.kc_days[cell] / np.maximum(calendar.growing[cell], 1), 2),
        **dict(zip(uses, shown.tolist(), strict=True)),
        "demand": rounded(demand),
        "effective_rain": rounded(demand - irrigation),
        "irrigation": rounded(irrigation),
        "irrigation_at_risk": rounded(at_risk),
        "intake": rounded(water.intake(at_risk / days, conditions.efficiency), 2),
        "dependable_rain": rounded(dependable),
        "net_field_requirement": rounded(requirement, 2),
        "diversion_requirement": rounded(water.intake(requirement, conditions.efficiency), 2),
    }
    return from_columns(DasarianWater, **columns)
