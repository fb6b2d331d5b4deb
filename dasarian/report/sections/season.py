"""The rainy season's onset and end, and the Oldeman zone."""

from dasarian.core import periods
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.classify.season import Event, Timing
from dasarian.report.markup import Content, Html, joined, section, tag
from dasarian.report.plot import Plot, figure
from dasarian.report.site import SiteReport

_WORTH_SAYING = 0.05
_OTHER_ZONES = 3


def season_section(report: SiteReport, t: Wording, *, chart: bool = True) -> Html:
    seasons = report.classes.season
    if seasons is None:
        reason = "season.monthly" if report.step is Step.MONTH else "season.no_rain"
        return section(t("season.title"), tag("p", t(reason)))
    content: list[Content] = []
    if seasons.regime != "one_season":
        content.append(tag("p", t(f"regime.{seasons.regime}", chance=t.chance(seasons.dry_spell["strict"]))))
    timings = [season.strict for season in seasons.seasons]
    content += [_timing(timing, report.history.start, t) for timing in timings]
    if chart:
        content.append(_timing_chart(timings, report.history.start, t))
    return section(t("season.title"), content, tag("p.note", t("season.dasarian"), " ", t("season.rule")))


def _timing(timing: Timing, start: int, t: Wording) -> Html:
    onset, end, status = timing.onset, timing.end, timing.status
    if onset.median is None:
        return tag("p", t("season.no_onset", chance=t.chance(onset.none)))
    opening: list[Content]
    if status in ("under_way", "finished", "no_end"):
        opening = [tag("strong", t("season.began", date=t.dasarian(onset.median))), _against_normal(onset, t)]
    else:
        passed = periods.parse_period(Step.DASARIAN, onset.median) < start
        opening = _expected("season.probably_began" if passed else "season.onset", onset, t)
        if onset.none >= _WORTH_SAYING:
            opening.append(t("season.no_onset", chance=t.chance(onset.none)))
    within_year = end.median and periods.parse_period(Step.DASARIAN, end.median) < start + 36
    closing = _expected("season.end", end, t) if within_year else []
    if closing and end.none >= _WORTH_SAYING:
        closing.append(t("season.no_end", chance=t.chance(end.none)))
    return joined(tag("p", ([sentence, " "] for sentence in part if sentence)) for part in (opening, closing) if part)


def _expected(key: str, event: Event, t: Wording) -> list[Content]:
    first, median, last = (t.dasarian(str(date)) for date in (event.earliest, event.median, event.latest))
    spread = t("season.range", first=first, last=last) if first != last else None
    return [tag("strong", t(key, date=median)), _against_normal(event, t), spread]


def _against_normal(event: Event, t: Wording) -> str | None:
    if (shift := event.shift) is None:
        return None
    key = "season.later" if shift > 0 else "season.earlier" if shift < 0 else "season.as_normal"
    return t(key, shift=t.count(abs(shift), "dasarian"))


def _timing_chart(timings: list[Timing], start: int, t: Wording) -> Html | None:
    """The chance of each date that is still to come."""
    chances: dict[str, dict[int, float]] = {"onset": {}, "end": {}}
    for timing in timings:
        for name, by_period in chances.items():
            for each in getattr(timing, name).distribution:
                if start <= (period := periods.parse_period(Step.DASARIAN, each.date)) < start + 45:
                    by_period[period] = by_period.get(period, 0) + each.probability
    if not (dates := sorted({*chances["onset"], *chances["end"]})):
        return None
    heights = [0, *(100 * chance for by_period in chances.values() for chance in by_period.values())]
    plot = Plot.scaled((start, max(dates[-1] + 1, start + 36)), heights, t, 3)
    names = {period: t.dasarian(periods.label(Step.DASARIAN, period)) for period in dates}
    for name, by_period in chances.items():
        for period, chance in by_period.items():
            # Where both can happen, they stand side by side.
            shared = all(period in each for each in chances.values())
            left, right = {"onset": (0.1, 0.5), "end": (0.5, 0.9)}[name] if shared else (0.1, 0.9)
            tip = f"{names[period]}: {t.chance(chance)}"
            plot.box(f"season-{name}", (period + left, period + right), (0, 100 * chance), tip)
    plot.time_axis(Step.DASARIAN, t)
    legend = {f"season-{name}": t(f"season.key_{name}") for name in chances}
    rows = ([names[period], *(t.percent(each.get(period)) for each in chances.values())] for period in dates)
    title = t("season.chart")
    return figure(title, plot.drawing("short", title), legend, [t("column.period"), *legend.values()], rows, t)


def zone_section(report: SiteReport, t: Wording) -> Html | None:
    if (oldeman := report.classes.oldeman) is None:
        return None
    zone, chances = oldeman.zone, oldeman.probabilities or {}
    ranked = sorted((name for name in chances if name != zone), key=chances.__getitem__, reverse=True)[:_OTHER_ZONES]
    others = [f"{name} ({t.chance(chances[name])})" for name in ranked if chances[name] >= _WORTH_SAYING]
    sentences: list[Content] = [
        tag("strong", t("zone.likeliest", zone=zone, chance=t.chance(chances[zone]))),
        t("zone.others", zones=t.listed(others)) if others else None,
        t("zone.normal", zone=oldeman.normal.zone) if oldeman.normal else None,
    ]
    # The zone's advice is a footnote, since it may disagree with the planting advice, which knows more.
    rule = tag("p.note", t("zone.rule", advice=oldeman.advice.text))
    return section(t("zone.title"), tag("p", ([each, " "] for each in sentences if each)), rule)
