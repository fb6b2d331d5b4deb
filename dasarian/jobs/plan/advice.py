"""A plan's advice, as the messages that every interface shows."""

from collections.abc import Sequence

from dasarian.core.messages import Message
from dasarian.crops.conditions import Conditions
from dasarian.jobs.plan.parts import Chosen, DateSpan, Statement

AVERAGE = 80


def for_crop(best: Chosen, window: DateSpan | None, conditions: Conditions, never_warm: bool) -> Statement:
    outlook = {"crop": best.crop, "date": best.date, "failure": best.failure}
    if window is None:
        more = [Message("planting.never_warm")] * never_warm
        return Statement.of(Message("planting.no_safe_date", **outlook, terms=_terms(conditions), more=more))
    code = "planting.plant_irrigated" if best.irrigated else "planting.plant_rain_fed"
    return Statement.of(Message(code, **outlook, **vars(window), more=_reduced([best])))


def for_sequence(plantings: Sequence[Chosen], failure: float) -> Statement:
    steps = [
        Message(
            "planting.irrigated_step" if each.irrigated else "planting.rain_fed_step", crop=each.crop, date=each.date
        )
        for each in plantings
    ]
    return Statement.of(Message("planting.sequence", steps=steps, failure=failure, more=_reduced(plantings)))


def for_no_sequence(conditions: Conditions, never_warm: bool) -> Statement:
    why = Message("planting.try_hardier" if never_warm else "planting.try_water")
    return Statement.of(Message("planting.no_safe_sequence", terms=_terms(conditions), why=why))


def _reduced(plantings: Sequence[Chosen]) -> list[Message]:
    """A crop can be safe from failure and still be poor."""
    return [
        Message("planting.reduced", share=each.satisfaction / 100, crop=each.crop, date=each.date)
        for each in plantings
        if not each.irrigated and each.satisfaction < AVERAGE
    ]


def _terms(conditions: Conditions) -> Message:
    code = "planting.with_water" if conditions.water_supply else "planting.on_rain"
    return Message(code, supply=conditions.water_supply, risk=conditions.risk)
