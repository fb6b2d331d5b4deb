"""One crop's plantings, and a sequence of crops, as parts of the result."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dasarian.classes.scales import Scale
from dasarian.core.arrays import Flags, Floats
from dasarian.core.parts import from_columns
from dasarian.core.paths import level_names, sorted_quantiles
from dasarian.crops.calendar import YEAR, Calendar
from dasarian.crops.choice import (
    GOOD_YIELD,
    ROWS,
    Option,
    best_planting,
    best_way,
    chance_of,
    failure_of,
    first_and_last,
)
from dasarian.crops.conditions import Conditions
from dasarian.crops.field import Field
from dasarian.crops.sequence import farming_year, in_window
from dasarian.jobs.plan import advice
from dasarian.jobs.plan.parts import (
    Chosen,
    CropPlan,
    CropSequence,
    DateSpan,
    Definition,
    Planting,
    Schedule,
    Spread,
    Standing,
    Wrsi,
)
from dasarian.jobs.plan.schedule import rounded, water_by_dasarian

_DATED = ("date", "planted", "harvest")
WRSI = Scale(
    "failure",
    ("poor", "from", 50),
    ("mediocre", "from", 60),
    ("average", "from", 80),
    ("good", "from", 95),
    ("very_good", "from", 99.5),
)


def crop_plan(
    field: Field,
    options: Sequence[Option],
    levels: Sequence[float],
    *,
    listed: int | None,
    standing: Standing | None,
    brief: bool,
) -> CropPlan:
    """`listed` is the planting date whose schedule is wanted, if not the best."""
    rain_fed, calendar = options[0], options[0].calendar
    option, best = best_planting(options)
    chosen, shown = _chosen(option, best), best if listed is None else listed
    windows = [_span(calendar, each.first, each.last, option.irrigated) for each in option.windows]
    window = windows[0] if windows else None
    following = None
    if window and option.windows[0].first == 0 and (last := option.windows[0].last) < YEAR - 1:
        # Dates that follow at once are the tail of this season, and not the next.
        later = (span for span, each in zip(windows, option.windows, strict=True) if each.first > last + 1)
        following = next(later, None)
    ways = {False: rain_fed.safe, True: options[-1].safe & ~rain_fed.safe}
    safe_windows = sorted((span for way, safe in ways.items() for span in _seasons(calendar, safe, way)), key=_opening)
    now = next((each for each in options if each.safe[0]), None)
    open_now = _seasons(calendar, now.safe, now.irrigated)[0] if now else None
    if window:
        words = advice.for_crop(chosen, window, following, (_chosen(now, 0), open_now) if now and open_now else None)
    else:
        doubt = option.balance.in_doubt[ROWS]
        seasons = _seasons(calendar, (_unsuitable(rain_fed) <= field.conditions.risk) & ~doubt, irrigated=True)
        words = advice.for_no_date(chosen, field.conditions, seasons, _never_warm(option), in_doubt=doubt[best])
    return CropPlan(
        name=calendar.crop.name,
        definition=Definition(**vars(calendar.crop)),
        failing_yield=rain_fed.failing_yield,
        best=chosen if window else None,
        window=window,
        next_window=following,
        open_now=open_now,
        safe_windows=tuple(safe_windows),
        least_risky=None if window else chosen,
        advice=words,
        plantings=() if brief else _plantings(field, options, levels),
        schedule=Schedule(
            **dated(calendar, shown), dasarians=() if brief else water_by_dasarian(field, calendar, shown)
        ),
        standing=standing,
    )


def crop_sequence(
    by_crop: Sequence[Sequence[Option]], levels: Sequence[float], middle: int, zone: str | None
) -> CropSequence:
    """`middle` is the date at the middle of the rains, and `zone` the site's by Oldeman."""
    options = [option for ways in by_crop for option in ways]
    conditions: Conditions = options[0].conditions
    sequence, sooner = farming_year(options, conditions, middle)
    plantings, until_then = (tuple(_chosen(*each) for each in dates) for dates in (sequence, sooner))
    asked, grown = ([option.calendar.crop for option in some] for some in (options, [way for way, _ in sequence]))
    notes = advice.beside_oldeman(zone, asked, grown, any(each.irrigated for each in plantings), conditions)
    if not sequence:
        words = advice.for_no_sequence(conditions, all(map(_never_warm, options)))
        return CropSequence(crops=(), until_then=(), failure=None, irrigation=None, advice=words, notes=notes)
    own = {ways[0].calendar.crop.name: best_way(ways) for ways in by_crop}
    outside = [
        chosen
        for chosen, (option, date) in zip(plantings, sequence, strict=True)
        if not in_window(own[chosen.crop], date)
    ]
    failure = float(failure_of(np.sum([option.claim[ROWS[date]] for option, date in sequence], axis=0), conditions))
    given = np.sum([option.balance.irrigation[ROWS[date]] * option.irrigated for option, date in sequence], axis=0)
    return CropSequence(
        crops=plantings,
        until_then=until_then,
        failure=failure,
        irrigation=spreads(given[None], levels)[0],
        advice=advice.for_sequence(plantings, failure, until_then),
        notes=(*advice.outside_windows(outside, len(plantings)), *notes),
    )


def _plantings(field: Field, options: Sequence[Option], levels: Sequence[float]) -> tuple[Planting, ...]:
    rain_fed, watered = options[0], options[-1]
    calendar, totals = rain_fed.calendar, rain_fed.balance
    met, flooded = _figures(totals.satisfaction[:YEAR], levels), calendar.crop.flooded
    nothing, measured = [None] * YEAR, field.warmth is not None and field.warmth.measured
    ranks = WRSI.ranks(met["mean"]).tolist()
    irrigated = watered.safe & ~rain_fed.safe
    usual = np.where(irrigated, watered.usual_yield, rain_fed.usual_yield)
    columns: dict[str, Sequence[Any]] = {
        "demand": rounded(totals.demand[:YEAR].mean(axis=1)),
        "irrigation": spreads(totals.irrigation[:YEAR], levels),
        "wrsi": nothing if flooded else from_columns(Wrsi, **met, label=[WRSI.labels[rank] for rank in ranks]),
        "rain_share": from_columns(Spread, **met) if flooded else nothing,
        "establishment": _chances(totals.established),
        "relative_yield": spreads(rain_fed.sorted_yields[:YEAR], levels, in_order=True),
        "failure": rain_fed.failure.tolist(),
        "shortfall": watered.failure.tolist() if watered.irrigated else nothing,
        "too_cold": _chances(totals.too_cold) if measured else nothing,
        "too_hot": _chances(totals.too_hot) if measured else nothing,
        "temperature_in_doubt": totals.in_doubt.tolist(),
        "unsuitable": _unsuitable(rain_fed).tolist(),
        "safe": (rain_fed.safe | irrigated).tolist(),
        "irrigated": irrigated.tolist(),
        "reduced": ((rain_fed.safe | irrigated) & (usual < GOOD_YIELD)).tolist(),
    }
    columns |= zip(_DATED, zip(*calendar.dated[:YEAR], strict=True), strict=True)
    return from_columns(Planting, **columns)


def _chances(flags: Flags) -> list[float]:
    chances: list[float] = chance_of(flags).tolist()
    return chances


def _unsuitable(option: Option) -> Floats:
    """By date, the chance that it would fail with all the water that it wants."""
    return chance_of(option.unsuitable(option.balance))[ROWS]


def _never_warm(option: Option) -> bool:
    return min(_chances(option.balance.too_cold)) > option.conditions.risk


def _span(calendar: Calendar, first: int, last: int, irrigated: bool) -> DateSpan:
    return DateSpan(first=calendar.dated[first][0], last=calendar.dated[last][0], irrigated=irrigated)


def _opening(span: DateSpan) -> str:
    return span.first


def _seasons(calendar: Calendar, flags: Flags, irrigated: bool) -> list[DateSpan]:
    """The runs that begin within a year, each followed to its end."""
    runs = [(first, min(last, first + YEAR - 1)) for first, last in first_and_last(flags) if first < YEAR]
    return [_span(calendar, *run, irrigated) for run in runs]


def spreads(values: Floats, levels: Sequence[float], *, in_order: bool = False) -> Sequence[Spread]:
    return from_columns(Spread, **_figures(values, levels, in_order=in_order))


def _figures(values: Floats, levels: Sequence[float], *, in_order: bool = False) -> dict[str, Any]:
    """The columns of a `Spread` for each row."""
    names, rows = level_names(tuple(levels)), rounded(sorted_quantiles(values if in_order else np.sort(values), levels))
    return {"mean": rounded(values.mean(axis=1)), "quantiles": [dict(zip(names, row, strict=True)) for row in rows]}


def dated(calendar: Calendar, date: int) -> dict[str, Any]:
    return dict(zip(_DATED, calendar.dated[date], strict=True))


def _chosen(option: Option, date: int) -> Chosen:
    totals, row, usual = option.balance, ROWS[date], float(option.usual_yield[date])
    return Chosen(
        crop=option.calendar.crop.name,
        **dated(option.calendar, date),
        irrigated=option.irrigated,
        failure=float(option.failure[date]),
        irrigation=rounded(totals.mean_irrigation[row]),
        satisfaction=rounded(totals.satisfaction[row].mean()),
        establishment=1.0 if option.irrigated else float(totals.established[row].mean()),
        usual_yield=round(usual, 1),
        reduced=usual < GOOD_YIELD,
    )
