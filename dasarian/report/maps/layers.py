"""What each map shows, and in which classes and colours.

Every palette runs from dark brown to dark blue-green or from light to dark, never from red to green.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise

from dasarian.classes.dry_days import DRY_DAYS
from dasarian.core import periods
from dasarian.core.aggregation import FEW_DAYS
from dasarian.core.errors import CannotFitError
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.forecast.totals import TERCILES, Total
from dasarian.report.maps.drawing import Layer, Shade
from dasarian.report.region import Region

# BMKG's classes: mm in a dasarian, mm in a month, dry days, and per cent of normal.
DASARIAN_MM = (10, 20, 50, 75, 100, 150, 200, 300)
MONTH_MM = (20, 50, 100, 150, 200, 300, 400, 500)
DRY_FROM = (1, 6, 11, 21, 31, 61)
PER_CENT = (30, 50, 85, 115, 150, 200)
# Noise alone often gives a third 40 %, and seldom 45.
LEANS = (0.45, 0.55, 0.65)

RAIN = ("#3d2103", "#7f4909", "#b97b2b", "#e3bd66", "#fbf5ae", "#b5e3d8", "#62b5b0", "#15797f", "#04394f")
AGAINST_NORMAL = (*RAIN[:3:2], RAIN[3], RAIN[4], *RAIN[5:7], RAIN[8])
DRY = ("#b5e3d8", "#fffbd0", "#fee08b", "#feb03f", "#e0700f", "#9c3a04", "#451600")
DATES = ("#fde725", "#9fda3a", "#4ac16d", "#1f958b", "#31688e", "#46327e", "#2a0033")
NEUTRAL, OTHER = "#d4d4d4", "#8a8a8a"
LEANING = {"below": RAIN[3:0:-1], "above": ("#8fc4e8", "#3b8bc2", "#08458c")}


def outlook(region: Region, t: Wording) -> Layer:
    totals = {name: each.next for name, each in region.outlooks.items() if each.next.quantiles}
    window, step = region.windows[0], region.history.step
    length = (window.stop - window.first) * (3 if step is Step.MONTH else 1)
    edges = DASARIAN_MM if length == 1 else [each * max(round(length / 3), 1) for each in MONTH_MM]
    shades = _classes(edges, RAIN, t)
    values = {
        name: (shades[bisect_right(edges, round(_quantiles(each)[1]))], amount_in_words(each, t))
        for name, each in totals.items()
    }
    return Layer(t("map.outlook"), t("map.outlook_of", when=region.in_words(window, t)), shades, values)


def _quantiles(total: Total) -> list[float]:
    return list((total.quantiles or {}).values())


def amount_in_words(total: Total, t: Wording) -> str:
    low, middle, high = (t.number(each, 0) for each in _quantiles(total))
    return t("map.amount", low=low, middle=middle, high=high)


def terciles(region: Region, t: Wording) -> Layer:
    steps = [f"{t.number(100 * low, 0)}–{t.percent(high)}" for low, high in pairwise(LEANS)] + [
        f"≥{t.percent(LEANS[-1])}"
    ]
    shades = {
        side: [Shade(f"{t(f'map.{side}')} {step}", colour) for step, colour in zip(steps, colours, strict=True)]
        for side, colours in LEANING.items()
    }
    even, middle = Shade(t("map.no_lean"), NEUTRAL), Shade(f"{t('map.middle')} ≥{t.percent(LEANS[0])}", RAIN[4])
    values = {}
    for name, each in region.outlooks.items():
        if found := each.season.terciles:
            side = max(TERCILES, key=vars(found).__getitem__)
            level = bisect_right(LEANS, getattr(found, side))
            shade = even if not level else middle if side == "normal" else shades[side][level - 1]
            values[name] = shade, " / ".join(map(t.chance, vars(found).values()))
    legend = [*reversed(shades["below"]), even, middle, *shades["above"]]
    subtitle = t("map.terciles_of", when=region.in_words(region.windows[1], t))
    return Layer(t("map.terciles"), subtitle, legend, values, t("map.terciles_note"))


def onset(region: Region, t: Wording) -> Layer:
    dates: dict[str, str | Message] = {}
    for name, onsets in region.onsets.items():
        if (found := region.onset(onsets)) is None:
            dates[name] = Message("map.no_seasons")
        elif found.median and found.none < 0.5:
            dates[name] = found.median
        elif found.status != "unknown":
            dates[name] = Message("map.no_onset")
    return Layer(t("map.onset"), t("map.onset_of", rule=region.rule), *_by_date(dates, t))


def dry_days(region: Region, t: Wording) -> Layer:
    """A gauge that has stopped reporting is left white, since its count is of another day."""
    if not (counts := region.monitor.dry_days):
        raise CannotFitError("monitor.no_days", "series")
    as_of = max(each.as_of for each in counts.values())
    spans = ["0", *(f"{low}–{high - 1}" for low, high in pairwise(DRY_FROM)), f"≥{DRY_FROM[-1]}"]
    shades = [
        Shade(f"{span} {t.name('dry_days', name)}", colour)
        for span, name, colour in zip(spans, map(DRY_DAYS.label, (0, *DRY_FROM)), DRY, strict=True)
    ]
    values = {
        name: (shades[bisect_right(DRY_FROM, each.count)], t.number(each.count, 0))
        for name, each in counts.items()
        if each.count is not None and (date.fromisoformat(as_of) - date.fromisoformat(each.as_of)).days <= FEW_DAYS
    }
    return Layer(t("map.dry_days"), t("map.dry_days_of", date=as_of), shades, values)


def season(region: Region, t: Wording) -> Layer:
    seasons, shades = region.monitor.seasons, _classes(PER_CENT, AGAINST_NORMAL, t)
    percents = {name: round(each.percent) for name, each in seasons.items() if each.percent is not None}
    if not percents:
        raise CannotFitError("map.no_season_so_far", "series")
    # 85 to 115 % is normal, both ends included.
    values = {
        name: (shades[bisect_right(PER_CENT, each - (each > 100) / 2)], t.percent(each / 100))
        for name, each in percents.items()
    }
    starts = sorted(seasons[name].start for name in percents)
    since = " – ".join(dict.fromkeys(t.period(region.history.step, each) for each in (starts[0], starts[-1])))
    subtitle = t("map.season_of", date=max(each.end for each in seasons.values()))
    return Layer(t("map.season"), subtitle, shades, values, t("map.season_note", since=since))


def planting(region: Region, t: Wording) -> Layer:
    best = {name: each for name, each in region.plantings.items() if each}
    dates = {name: each.planted if each else Message("map.no_safe_date") for name, each in region.plantings.items()}
    shades, values = _by_date(dates, t)
    for name, each in best.items():
        marks = [t("plan.if_irrigated")] * each.irrigated + [t("plan.reduced_mark")] * each.reduced
        values[name] = (values[name][0], ", ".join([values[name][1], *marks]))
    crop = t("map.own_crops") if region.crop is None else t.name("crop", region.crop)
    watered = sum(each.irrigated for each in best.values())
    about = t("map.planting_irrigated" if watered else "map.planting_of", crop=crop, count=watered)
    return Layer(t("map.planting"), about, shades, values)


def _classes(edges: Sequence[float], colours: Sequence[str], t: Wording) -> list[Shade]:
    ends = [t.number(each, 0) for each in edges]
    labels = [f"<{ends[0]}", *(f"{low}–{high}" for low, high in pairwise(ends)), f"≥{ends[-1]}"]
    return [Shade(*each) for each in zip(labels, colours, strict=True)]


def _by_date(dates: Mapping[str, str | Message], t: Wording) -> tuple[list[Shade], dict[str, tuple[Shade, str]]]:
    """Classes of whole dasarians. The two outer ones take in the outliers, which would else flatten the rest."""
    reasons = {name: each for name, each in dates.items() if isinstance(each, Message)}
    others = {
        each: Shade(t.say(each), colour)
        for each, colour in zip(sorted(set(reasons.values())), (NEUTRAL, OTHER), strict=False)
    }
    values = {name: (others[each], others[each].label) for name, each in reasons.items()}
    known = {
        name: periods.period_of(Step.DASARIAN, periods.parse_moment(each, "date"))
        for name, each in dates.items()
        if name not in reasons
    }
    if not (ordered := sorted(known.values())):
        return list(others.values()), values

    def named(period: int) -> str:
        return t.dasarian(periods.label(Step.DASARIAN, period))

    distinct = sorted(set(ordered))
    low, high = ordered[len(ordered) // 20], ordered[-1 - len(ordered) // 20]
    width = -(-(high - low + 1) // len(DATES))
    edges = distinct[1:] if len(distinct) <= len(DATES) else list(range(low + width, high + 1, width))
    groups: dict[int, list[int]] = {}
    for period in distinct:
        groups.setdefault(bisect_right(edges, period), []).append(period)
    shades = {
        at: Shade(
            " – ".join(dict.fromkeys([named(some[0]), named(some[-1])])),
            DATES[round(rank * (len(DATES) - 1) / max(len(groups) - 1, 1)) if len(groups) > 1 else 3],
        )
        for rank, (at, some) in enumerate(groups.items())
    }
    values |= {name: (shades[bisect_right(edges, period)], named(period)) for name, period in known.items()}
    return [*shades.values(), *others.values()], values
