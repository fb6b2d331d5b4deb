"""A plan's advice, as the messages that every interface shows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from dasarian.classes import oldeman
from dasarian.core.messages import Message
from dasarian.crops.catalog import Crop
from dasarian.crops.choice import GOOD_YIELD
from dasarian.crops.conditions import Conditions
from dasarian.jobs.plan.parts import Chosen, DateSpan, Statement

# Past this chance of failure, the least risky date is an accident of rounding and must not read as advice.
HOPELESS = 0.9
# The share of a full harvest from which water is said to make a difference.
_WORTH_WATERING = 0.05
# What each of Oldeman's advices allows: the fewest and the most rice crops, and the same for all crops.
_ZONE_CROPS = {
    "rice_all_year": (2, 3, 2, 3),
    "rice_all_year_timed": (2, 3, 2, 3),
    "two_rice_one_palawija": (2, 2, 3, 3),
    "rice_and_palawija": (1, 2, 2, 3),
    "one_rice_two_palawija": (1, 1, 3, 3),
    "one_rice_some_palawija": (1, 1, 2, 3),
    "short_rice_one_palawija": (1, 1, 2, 2),
    "one_crop": (0, 1, 1, 1),
    "one_palawija_at_most": (0, 0, 0, 1),
    "irrigation_only": (0, 0, 0, 0),
}


def for_crop(
    best: Chosen, window: DateSpan, following: DateSpan | None, now: tuple[Chosen, DateSpan] | None
) -> Statement:
    """`now` is a start in the first dasarian, if that is safe, and the safe dates that it opens."""
    more = _reduced([best]) + [Message("planting.next_window", dates=_dates(each)) for each in [following] if each]
    code = "planting.plant_irrigated" if best.irrigated else "planting.plant_rain_fed"
    words = Statement.of(
        Message(code, crop=best.crop, dates=_dates(window), date=best.date, failure=best.failure, more=more)
    )
    if now is None or now[0].date == window.first:
        return words
    start, span = now
    way = "irrigated" if span.irrigated else "rain_fed"
    sooner = Message("planting.open_now", crop=best.crop, way=way, failure=start.failure, dates=_dates(span))
    code = "planting.now_or_riskier" if best.failure > start.failure + 0.01 else "planting.now_or_later"
    return replace(words, text=Message(code, now=[sooner, *_reduced([start])], later=words.text))


def for_no_date(
    least: Chosen, conditions: Conditions, seasons: Sequence[DateSpan], never_warm: bool, *, in_doubt: bool = False
) -> Statement:
    """`seasons` are those that would suit the crop if it had all the water that it wants."""
    more = []
    if least.failure <= HOPELESS and in_doubt:
        more = [Message("planting.least_risky_in_doubt", date=least.date), Message("planting.in_doubt")]
    elif least.failure <= HOPELESS:
        way = "irrigated" if least.irrigated else "rain_fed"
        failure = stated_failure(least, conditions.risk)
        more = [Message("planting.least_risky", date=least.date, way=way, failure=failure), *_reduced([least])]
    if not seasons and in_doubt:
        more = more or [Message("planting.in_doubt")]
    elif not seasons:
        more.append(Message("planting.never_warm" if never_warm else "planting.no_season"))
    elif least.failure > HOPELESS:
        more.append(Message("planting.if_watered", seasons=[_dates(each) for each in seasons]))
    return Statement.of(Message("planting.no_safe_date", crop=least.crop, terms=_terms(conditions), more=more))


def stated_failure(chosen: Chosen, risk: float) -> float:
    """A chance just past the risk is rounded up, or it would read as safe."""
    return max(chosen.failure, risk + 0.006) if chosen.failure > risk else chosen.failure


def is_poor(chosen: Chosen) -> bool:
    """Where it mostly fails, the median yield is that of a failure and tells nothing more."""
    return chosen.reduced and chosen.usual_yield > 0 and chosen.failure < 0.5


class Harvests(NamedTuple):
    """A standing crop's median % of a full yield, and the % under which it has failed."""

    on_rain: float
    watered_from_now: float
    watered_throughout: float
    failing: float


def for_standing(
    crop: str, dates: Mapping[str, str], failure: float, harvests: Harvests, need: float, unseen: int, in_doubt: bool
) -> Statement:
    """`unseen` counts the dasarians since planting that the record lacks."""
    on_rain, from_now, throughout, failing = (each / 100 for each in harvests)
    more = [Message("planting.expect_less")] if harvests.on_rain < GOOD_YIELD else []
    if from_now - on_rain >= _WORTH_WATERING:
        more.append(Message("planting.water_helps", need=need, share=from_now))
    else:
        more.append(Message("planting.water_adds_little", need=need))
    if throughout - from_now >= _WORTH_WATERING:
        more.append(Message("planting.unwatered_so_far", share=throughout))
    if harvests.watered_throughout < GOOD_YIELD:
        more.append(Message("planting.season_limits"))
    if in_doubt:
        more.append(Message("planting.in_doubt"))
    if unseen:
        more.append(Message("planting.unseen", count=unseen))
    outlook = {"failure": failure, "share": on_rain, "failing": failing}
    return Statement.of(Message("planting.standing", crop=crop, **dates, **outlook, more=more))


def for_sequence(plantings: Sequence[Chosen], failure: float, until_then: Sequence[Chosen]) -> Statement:
    """The crops are named in the order in which they are sown."""
    first = []
    if until_then:
        code = "planting.until_then" if len(until_then) == 1 else "planting.several_until_then"
        first = [Message(code, steps=_steps(until_then), failure=max(each.failure for each in until_then))]
    year = Message("planting.next_year" if until_then else "planting.year", steps=_steps(plantings), failure=failure)
    return Statement.of(Message("planting.sequence", parts=[*first, year, *_reduced([*until_then, *plantings])]))


def for_no_sequence(conditions: Conditions, never_warm: bool) -> Statement:
    why = Message("planting.try_hardier" if never_warm else "planting.try_water")
    return Statement.of(Message("planting.no_safe_sequence", terms=_terms(conditions), why=why))


def outside_windows(outside: Sequence[Chosen], count: int) -> list[Statement]:
    """`outside` are those of a sequence's `count` crops that start outside their own windows."""
    if not outside:
        return []
    crops = [Message("planting.crop_from", crop=each.crop, date=each.date) for each in outside]
    return [Statement.of(Message("planting.outside_window" if count > 1 else "planting.other_season", crops=crops))]


def beside_oldeman(
    zone: str | None, asked: Sequence[Crop], grown: Sequence[Crop], irrigated: bool, conditions: Conditions
) -> tuple[Statement, ...]:
    """Whether a sequence agrees with the advice for the site's zone, or why not."""
    if zone is None:
        return ()
    least_rice, most_rice, least, most = _ZONE_CROPS[oldeman.ADVICE[zone]]
    rice = sum(crop.flooded for crop in grown)
    if rice > most_rice or len(grown) > most:
        code = "zone_irrigated" if irrigated else "zone_more"
    elif rice < least_rice and not any(crop.flooded for crop in asked):
        code = "zone_no_rice_asked"
    elif rice < least_rice or len(grown) < least:
        code = "zone_fewer"
    else:
        code = "zone_agrees_irrigated" if irrigated else "zone_agrees"
    return (Statement.of(Message(f"planting.{code}", zone=zone, risk=conditions.risk)),)


@lru_cache(maxsize=4096)
def _dates(span: DateSpan) -> Message:
    return Message(
        "planting.one_date" if span.first == span.last else "planting.dates", first=span.first, last=span.last
    )


def _steps(plantings: Sequence[Chosen]) -> list[Message]:
    return [
        Message(
            "planting.irrigated_step" if each.irrigated else "planting.rain_fed_step",
            crop=each.crop,
            date=each.date,
            harvest=each.harvest,
            water=each.irrigation * each.irrigated,
        )
        for each in plantings
    ]


def _reduced(plantings: Sequence[Chosen]) -> list[Message]:
    """A crop can be safe from failure and still be poor."""
    return [
        Message("planting.reduced", share=each.usual_yield / 100, crop=each.crop, date=each.date)
        for each in plantings
        if is_poor(each)
    ]


def _terms(conditions: Conditions) -> Message:
    code = "planting.with_water" if conditions.water_supply else "planting.on_rain"
    return Message(code, supply=conditions.water_supply, risk=conditions.risk)
