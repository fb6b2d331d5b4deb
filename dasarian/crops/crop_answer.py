"""One crop's plantings, and a sequence of crops, as parts of the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from dasarian.classes.scales import Scale
from dasarian.core import periods
from dasarian.core.arrays import Floats
from dasarian.core.paths import sorted_quantiles
from dasarian.core.steps import Step
from dasarian.crops import water
from dasarian.crops.balance import Calendar, Field, terms_at
from dasarian.crops.choice import Option, best_planting, failure_of, runs_of
from dasarian.crops.conditions import Conditions

AVERAGE = 80
WRSI = Scale(
    "failure",
    ("poor", "from", 50),
    ("mediocre", "from", 60),
    ("average", "from", AVERAGE),
    ("good", "from", 95),
    ("very_good", "from", 99.5),
)


def describe_crop(
    field: Field, options: Sequence[Option], levels: Sequence[float], listed: int | None
) -> dict[str, Any]:
    """`listed` is the planting date whose schedule is wanted, if not the best."""
    rain_fed, conditions = options[0], field.conditions
    calendar, totals = rain_fed.calendar, rain_fed.balance
    option, best, window = best_planting(options)
    safe = np.any([each.safe for each in options], axis=0)
    demands, satisfaction = _rounded(totals.demand.mean(axis=1)), _spreads(totals.satisfaction, levels)
    failures = [each.failure.tolist() for each in options]
    flooded, cold = calendar.crop.flooded, totals.too_cold.mean(axis=1).tolist()
    plantings: list[dict[str, Any]] = [
        _dates(calendar, date)
        | {
            "demand": demands[date],
            "irrigation": irrigation,
            "wrsi": None if flooded else satisfaction[date] | {"label": WRSI.label(satisfaction[date]["mean"])},
            "rain_share": satisfaction[date] if flooded else None,
            "failure": failures[0][date],
            "shortfall": failures[1][date] if len(failures) > 1 else None,
            "too_cold": None if field.temperature is None else cold[date],
            "safe": bool(safe[date]),
        }
        for date, irrigation in enumerate(_spreads(totals.irrigation, levels))
    ]

    def span(run: tuple[int, int]) -> dict[str, str]:
        return {"first": plantings[run[0]]["date"], "last": plantings[run[1]]["date"]}

    chosen, shown = _planting(option, best), best if listed is None else listed
    return {
        "name": calendar.crop.name,
        "definition": {name: value for name, value in asdict(calendar.crop).items() if name != "schedule_from"},
        "best": chosen if window else None,
        "window": window and span(window),
        "safe_windows": [span(run) for run in runs_of(safe)],
        "least_risky": None if window else chosen,
        "advice": _crop_advice(chosen, window and span(window), conditions, min(cold)),
        "plantings": plantings,
        "schedule": _dates(calendar, shown) | {"dasarians": _schedule(field, calendar, shown)},
    }


def describe_sequence(
    sequence: Sequence[tuple[Option, int]], conditions: Conditions, levels: Sequence[float]
) -> dict[str, Any]:
    if not sequence:
        text = f"No crop has a safe date {_terms(conditions)}. Allow more risk or more water, or try a shorter crop."
        return {"crops": [], "failure": None, "irrigation": None, "advice": {"code": "no_safe_sequence", "text": text}}
    plantings = [_planting(option, date) for option, date in sequence]
    failure = float(failure_of(np.sum([option.claim[date] for option, date in sequence], axis=0), conditions))
    given = np.sum([option.balance.irrigation[date] * option.irrigated for option, date in sequence], axis=0)
    steps = ", then ".join(f"{_way(each)} {each['crop']} from {each['date']}" for each in plantings)
    text = f"Grow {steps}. The chance that this plan fails is {_percent(failure)}."
    text += "".join(map(_thirst, plantings))
    return {
        "crops": plantings,
        "failure": failure,
        "irrigation": _spreads(given[None], levels)[0],
        "advice": {"code": "sequence", "text": text},
    }


def _rounded(values: Floats, decimals: int = 1) -> Any:
    return values.astype(float).round(decimals).tolist()


def _spreads(values: Floats, levels: Sequence[float]) -> list[dict[str, Any]]:
    """The mean and quantiles of each row."""
    names, means = [str(level) for level in levels], _rounded(values.mean(axis=1))
    rows = _rounded(sorted_quantiles(np.sort(values), levels))
    return [
        {"mean": mean, "quantiles": dict(zip(names, row, strict=True))} for mean, row in zip(means, rows, strict=True)
    ]


def _dates(calendar: Calendar, date: int) -> dict[str, Any]:
    day = int(calendar.first_days[date])
    planted = day + calendar.lead_in
    days = {"date": day, "planted": planted, "harvest": planted + calendar.crop.days - 1}
    return {name: periods.label(Step.DAY, each) for name, each in days.items()}


def _planting(option: Option, date: int) -> dict[str, Any]:
    return {
        "crop": option.calendar.crop.name,
        **_dates(option.calendar, date),
        "irrigated": option.irrigated,
        "failure": float(option.failure[date]),
        "irrigation": _rounded(option.balance.irrigation[date].mean()),
        "satisfaction": _rounded(option.balance.satisfaction[date].mean()),
    }


def _schedule(field: Field, calendar: Calendar, date: int) -> list[dict[str, Any]]:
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
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _percent(chance: float) -> str:
    """500 paths cannot show that anything is certain."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _way(planting: Mapping[str, Any]) -> str:
    return "irrigated" if planting["irrigated"] else "rain-fed"


def _thirst(planting: Mapping[str, Any]) -> str:
    """A crop can be safe from failure and still be poor."""
    if planting["irrigated"] or planting["satisfaction"] >= AVERAGE:
        return ""
    share = f"{planting['satisfaction']:.0f}% of the need of {planting['crop']} from {planting['date']}"
    return f" Rain meets about {share}, so expect a reduced harvest."


def _terms(conditions: Conditions) -> str:
    supply = f"with {conditions.water_supply:g} mm of water" if conditions.water_supply else "on rain alone"
    return f"{supply} at a risk of {100 * conditions.risk:g}%"


def _crop_advice(
    best: Mapping[str, Any], window: Mapping[str, str] | None, conditions: Conditions, least_cold: float
) -> dict[str, str]:
    outlook = f"{best['date']}, when the chance of failure is {_percent(best['failure'])}."
    if window is None:
        text = f"No date is safe for {best['crop']} {_terms(conditions)}. The least risky is {outlook}"
        text += " No season is warm for long enough." * (least_cold > conditions.risk)
        return {"code": "no_safe_date", "text": text}
    text = f"Start {_way(best)} {best['crop']} from {window['first']} to {window['last']}. The best date is {outlook}"
    text += _thirst(best)
    return {"code": "plant_irrigated" if best["irrigated"] else "plant_rain_fed", "text": text}
