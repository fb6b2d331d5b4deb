"""The scheme job: the demand of a scheme's groups against its supply, and the timing that serves the most land."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dasarian.core import periods
from dasarian.core.arrays import Flags, Floats
from dasarian.core.errors import InputError
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.crops import scheme as maths
from dasarian.crops import water
from dasarian.crops.calendar import YEAR, Calendar
from dasarian.crops.catalog import crop_from
from dasarian.crops.choice import COMPUTED
from dasarian.crops.field import Field
from dasarian.jobs.context import Context
from dasarian.jobs.forecaster import Forecaster
from dasarian.jobs.job import Job
from dasarian.jobs.library import as_function
from dasarian.jobs.plan.crop_plan import dated
from dasarian.jobs.plan.job import check_et0_sites, history_from_today, rain_of
from dasarian.jobs.plan.parts import Statement
from dasarian.jobs.plan.request import CropIn
from dasarian.jobs.plan.schedule import rounded
from dasarian.jobs.plan.site import evapotranspiration, unchecked
from dasarian.jobs.plan.weather import Weather, first_date, horizon_for
from dasarian.jobs.scheme.request import PatternIn, SchemeRequest
from dasarian.jobs.scheme.result import Group, GroupCrop, PatternPlan, SchemeDasarian, SchemeResult, Timing
from dasarian.jobs.scheme.supply import Supply, supply_of, without_flow

# Without a `stagger`, these are tried. More than a month between groups lets pests pass from one to the next.
_STAGGERS = (0, 1, 2, 3)
_FALLOW = ("fallow", "bera")
# l/s for a hectare. A mean supply outside these is more likely in another unit.
_PLAUSIBLE_SUPPLY = (0.02, 200)
_EXAMPLE_SUPPLY = np.repeat([1500, 1600, 1500, 1300, 1000, 800, 600, 450, 400, 500, 900, 1300], 3).tolist()
EXAMPLES: dict[str, Any] = {
    "Three groups": {"model": "demo", "hectares": 900, "groups": 3, "supply": _EXAMPLE_SUPPLY},
    "Two patterns, from a set date": {
        "model": "demo",
        "groups": [400, 300],
        "patterns": [{"crops": ["paddy", "paddy", "soybean"], "share": 2}, ["paddy", "maize", "fallow"]],
        "supply": _EXAMPLE_SUPPLY,
        "first_date": "2026-11-01",
        "stagger": 2,
    },
}


def run(request: SchemeRequest, context: Context) -> SchemeResult:
    areas, (patterns, shares) = _areas(request), _patterns(request)
    asked, context, flow = without_flow(request, context)
    history = history_from_today(asked, context)
    if len(history.selected) > 1:
        raise InputError("scheme.one_site", "only", sites=history.selected)
    check_et0_sites(request, history)
    start = first_date(request, history)
    forecaster = Forecaster(asked, history.with_whole_sites(), horizon_for(history.step))
    ((site, found),) = forecaster.sites()
    record, weather = rain_of(site, found, forecaster.skipped).history, Weather(site, found, request)
    # A crop of a year, sown on the last date, reaches this far.
    field = weather.field(start, COMPUTED, COMPUTED + YEAR + 8)
    search = _Search(field, supply_of(request, flow, field), areas)
    needs = [maths.field_requirement(field, each, dependable=False) for each in patterns]
    suited = [maths.suited_starts(field, each) for each in patterns]
    need, all_suited = np.tensordot(shares.astype(np.float32), needs, 1), np.all(suited, axis=0)
    date = None if request.first_date is None else periods.parse_period(Step.DASARIAN, request.first_date, "first_date")
    best, timing = search.best(need, all_suited), search.best(need, all_suited, date, request.stagger)
    dates = search.dates_of(timing)
    rows, shortage = search.rows(patterns, shares, need, dates)
    forecaster.warnings += _warnings(search, all_suited[dates % YEAR], history.step)
    return SchemeResult(
        **vars(forecaster.about()),
        site=site.name,
        last_observation=None if record.last_observed is None else periods.label(record.step, record.last_observed),
        conditions={name: value for name, value in request.conditions if name in SchemeRequest.model_fields},
        et0=evapotranspiration(field, weather.method),
        hectares=round(float(areas.sum()), 2),
        flow_years=search.supply.years,
        timing=timing,
        best=best,
        shortage=shortage,
        advice=_advice(search, timing, best, rows, shortage),
        notes=unchecked(field),
        patterns=tuple(
            PatternPlan(
                crops=tuple(crop.name if crop else "fallow" for crop in pattern),
                hectares=rounded(share * areas.sum()),
                alone=best if len(patterns) == 1 else search.best(own, starts),
            )
            for pattern, share, own, starts in zip(patterns, shares, needs, suited, strict=True)
        ),
        groups=tuple(_group(field, patterns, *each) for each in zip(areas.tolist(), dates.tolist(), strict=True)),
        dasarians=rows,
    )


def _areas(request: SchemeRequest) -> Floats:
    """Each group's hectares."""
    if isinstance(request.groups, int):
        if request.hectares is None:
            raise InputError("scheme.no_hectares", "hectares")
        return np.full(request.groups, request.hectares / request.groups)
    total = sum(request.groups)
    if request.hectares is not None and abs(total - request.hectares) > 0.005 * total:
        raise InputError("scheme.other_hectares", "groups", total=total, hectares=request.hectares)
    return np.array(request.groups)


def _patterns(request: SchemeRequest) -> tuple[list[maths.Pattern], Floats]:
    """With each one's share of the land."""
    given = [each if isinstance(each, PatternIn) else PatternIn(crops=each) for each in request.patterns]
    patterns: list[maths.Pattern] = []
    for position, each in enumerate(given):
        field = f"patterns[{position}]"
        named = [CropIn(name=one) if isinstance(one, str) else one for one in each.crops]
        crops = [None if one.name.casefold() in _FALLOW else crop_from(one.traits(), field) for one in named]
        if not any(crops):
            raise InputError("scheme.only_fallow", field)
        if (days := sum(maths.days_of(crop, request.conditions) for crop in crops)) > 365:
            raise InputError("scheme.long_pattern", field, days=days)
        patterns.append(crops)
    shares = np.array([each.share for each in given])
    return patterns, shares / shares.sum()


@dataclass(frozen=True)
class _Search:
    field: Field
    supply: Supply
    areas: Floats

    def best(self, need: Floats, suited: Flags, date: int | None = None, stagger: int | None = None) -> Timing:
        """Among the timings that keep the dasarian `date` and the `stagger`. Those that suit the crops come first."""
        conditions, shares, total = self.field.conditions, self.areas / self.areas.sum(), float(self.areas.sum())
        intake, starts = water.intake(need, conditions.efficiency), np.arange(YEAR)
        found = []
        for apart in _STAGGERS[: None if len(shares) > 1 else 1] if stagger is None else [stagger]:
            mean = maths.staggered(intake, shares, apart)
            served = maths.land_served(mean, self.supply.on_paths, conditions.risk)
            # A dry canal leaves many timings with no land at all. Of those, the best lacks the least water.
            lacking = np.zeros(YEAR) if served.all() else (total * mean - self.supply.on_paths).clip(0).sum(axis=(1, 2))
            fit = maths.staggered((~suited).astype(float), shares, apart) == 0
            for start in starts.tolist() if date is None else [(date - self.field.start) % YEAR]:
                found.append((bool(fit[start]), float(served[start]), -float(lacking[start]), -apart, -start))
        _, most, _, apart, start = max(found)
        # Rounded down, so that the risk holds at the figure that is given.
        hectares = total if most >= total else float(np.floor(10 * most) / 10)
        first = periods.label(Step.DASARIAN, self.field.start - start)
        return Timing(first_date=first, stagger=-apart, hectares_served=round(hectares, 2))

    def dates_of(self, timing: Timing) -> Any:
        """Each group's start, counted from the field's."""
        first = periods.parse_period(Step.DASARIAN, timing.first_date) - self.field.start
        return first + timing.stagger * np.arange(len(self.areas))

    def rows(
        self, patterns: Sequence[maths.Pattern], shares: Floats, need: Floats, dates: Any
    ) -> tuple[tuple[SchemeDasarian, ...], float]:
        """The table, and the chance of a shortage at some time in it."""
        field, efficiency = self.field, self.field.conditions.efficiency
        designs = [maths.field_requirement(field, each, dependable=True)[dates % YEAR, :, 0] for each in patterns]
        requirement = np.tensordot(shares, designs, 1).T
        flows = water.intake(requirement * self.areas, efficiency).round(1)
        short = water.intake(np.tensordot(self.areas, need[dates % YEAR], 1), efficiency) > self.supply.on_paths
        starts, demands = periods.labels(Step.DASARIAN, field.start, YEAR), rounded(flows.sum(axis=1))
        rows = tuple(
            SchemeDasarian(
                start=starts[lead],
                net_field_requirement=tuple(rounded(requirement[lead], 2)),
                need=tuple(flows[lead].tolist()),
                demand=demands[lead],
                supply=supply,
                k=round(supply / demands[lead], 2) if demands[lead] else None,
                shortage=float(short[lead].mean()),
            )
            for lead, supply in enumerate(rounded(self.supply.dependable))
        )
        return rows, float(short.any(axis=0).mean())


def _group(field: Field, patterns: Sequence[maths.Pattern], hectares: float, date: int) -> Group:
    crops = tuple(
        GroupCrop(
            **dated(Calendar.of(crop, field.conditions, field.start + date, 1, delay), 0),
            pattern=number,
            crop=crop.name,
        )
        for number, pattern in enumerate(patterns, 1)
        for crop, delay in maths.delays(pattern, field.conditions)
    )
    return Group(hectares=round(hectares, 2), date=periods.label(Step.DASARIAN, field.start + date), crops=crops)


def _warnings(search: _Search, suited: Flags, step: Step) -> list[Message]:
    warnings = [Message("field.monthly")] * (step is Step.MONTH) + [Message("scheme.unsuited")] * (not suited.all())
    least, most = _PLAUSIBLE_SUPPLY
    if not least <= (each := float(search.supply.dependable.mean() / search.areas.sum())) <= most:
        warnings.append(Message("scheme.odd_supply", each=each))
    return warnings


def _advice(
    search: _Search, timing: Timing, best: Timing, rows: Sequence[SchemeDasarian], shortage: float
) -> Statement:
    def words(each: Timing) -> Message:
        code = "scheme.staggered" if each.stagger and len(search.areas) > 1 else "scheme.together"
        return Message(code, date=each.first_date, stagger=each.stagger)

    total, risk = round(float(search.areas.sum()), 2), search.field.conditions.risk
    worst = max(rows, key=lambda row: (row.shortage, row.demand - row.supply))
    more = [Message("scheme.worst", date=worst.start, chance=worst.shortage, any=shortage)] if shortage else []
    if best.hectares_served > timing.hectares_served:
        more.append(Message("scheme.better", timing=words(best), served=best.stated_hectares(total)))
    if not timing.hectares_served:
        dry = min(
            (row for row in rows if row.shortage > risk), key=lambda row: (row.supply, -row.demand), default=worst
        )
        cure = more[-1] if best.hectares_served else Message("scheme.no_timing")
        return Statement.of(Message("scheme.serves_none", date=dry.start, start=timing.first_date, cure=cure))
    code = "scheme.serves_all" if timing.hectares_served >= total else "scheme.serves_part"
    return Statement.of(
        Message(code, timing=words(timing), served=timing.stated_hectares(total), hectares=total, risk=risk, more=more)
    )


JOB = Job(
    name="scheme",
    summary="Set an irrigation scheme's demand against its supply, and find the timing that serves the most land.",
    request=SchemeRequest,
    result=SchemeResult,
    run=run,
    files=("csv", "xlsx", "html"),
    examples=EXAMPLES,
)
scheme = as_function(JOB)
