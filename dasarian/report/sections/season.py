"""The rainy season's onset and end, and the Oldeman zone."""

from dasarian.core import periods
from dasarian.core.series import Key
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.classify.season_parts import Event, RainySeason, Timing
from dasarian.report.markup import Content, Html, joined, section, tag
from dasarian.report.plot import Plot, figure
from dasarian.report.site import SiteReport

_WORTH_SAYING = 0.05


def season_section(report: SiteReport, t: Wording, *, chart: bool = True) -> Html:
    seasons = report.classes.season
    if seasons is None:
        reason = "season.monthly" if report.step is Step.MONTH else "season.no_rain"
        return section(t("season.title"), tag("p", t(reason)))
    content: list[Content] = []
    if seasons.regime != "one_season":
        content.append(tag("p", t(f"regime.{seasons.regime}", chance=t.chance(seasons.dry_spell[seasons.rule]))))
    timings = [season.by(seasons.rule) for season in seasons.seasons]
    last = report.history.series(Key(report.site.name, "rain")).last_observed
    seen_to = "" if last is None else periods.label(report.step, last)
    content += [_season(*each, report.history.start, seen_to, t) for each in zip(seasons.seasons, timings, strict=True)]
    if chart:
        content.append(_timing_chart(timings, report.history.start, t))
    rule = t(f"season.{seasons.rule}", **vars(report.request.agronomic))
    return section(t("season.title"), content, tag("p.note", t("season.dasarian"), " ", rule))


def _season(season: RainySeason, timing: Timing, start: int, seen_to: str, t: Wording) -> Html:
    """`seen_to` is the date of the last rain that was observed."""
    onset, end = timing.onset, timing.end
    no_onset = t("season.no_onset", name=season.name, chance=onset.none)
    if onset.median is None or onset.none > 0.5:
        return tag("p", no_onset)
    unseen = _period(onset.median) < start and seen_to < season.search_from
    if unseen:
        opening: list[Content] = [t("season.unseen", name=season.name, date=t.dasarian(onset.normal or onset.median))]
    elif timing.status in ("under_way", "finished", "no_end"):
        opening = _expected("season.began" if onset.earliest == onset.latest else "season.began_about", onset, t)
    else:
        opening = _expected("season.probably_began" if _period(onset.median) < start else "season.onset", onset, t)
        opening.append(no_onset if onset.none >= _WORTH_SAYING else None)
    opening.append(None if unseen else season.gaps_in_words and t.say(season.gaps_in_words))
    closing: list[Content] = []
    if end.median and _period(end.median) < start + 36:
        known = timing.status == "finished" and end.earliest == end.latest
        key = "season.ended" if known else "season.probably_ended" if _period(end.median) < start else "season.end"
        closing = _expected(key, end, t)
        closing.append(t("season.no_end", name=season.name, chance=end.none) if end.none >= _WORTH_SAYING else None)
    return joined(tag("p", ([sentence, " "] for sentence in part if sentence)) for part in (opening, closing) if part)


def _period(date: str) -> int:
    return periods.parse_period(Step.DASARIAN, date)


def _expected(key: str, event: Event, t: Wording) -> list[Content]:
    first, median, last = (t.dasarian(str(date)) for date in (event.earliest, event.median, event.latest))
    spread = t("season.range", first=first, last=last) if first != last else None
    return [tag("strong", t(key, date=median)), _against_normal(event, t), spread]


def _against_normal(event: Event, t: Wording) -> str | None:
    if (shift := event.shift) is None:
        return None
    if not shift and event.median != event.normal:
        return t("season.near_normal")
    key = "season.later" if shift > 0 else "season.earlier" if shift < 0 else "season.as_normal"
    return t(key, shift=t.count(abs(shift), "dasarian"))


def _timing_chart(timings: list[Timing], start: int, t: Wording) -> Html | None:
    """The chance of each date that is still to come."""
    chances: dict[str, dict[int, float]] = {"onset": {}, "end": {}}
    for timing in timings:
        for name, by_period in chances.items():
            for each in getattr(timing, name).distribution:
                if start <= (period := _period(each.date)) < start + 45:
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
    rows = ([names[period], *(t.chance(each.get(period, 0)) for each in chances.values())] for period in dates)
    title = t("season.chart")
    return figure(title, plot.drawing("short", title), legend, [t("column.period"), *legend.values()], rows, t)


def zone_section(report: SiteReport, t: Wording) -> Html | None:
    if (oldeman := report.classes.oldeman) is None:
        return None
    lead, *rest = map(t.say, oldeman.in_words())
    return section(t("zone.title"), tag("p", tag("strong", lead), " ", " ".join(rest)), tag("p.note", t("zone.rule")))
