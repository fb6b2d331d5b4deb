"""The season so far: in a few sentences, as one site's section with its chart, and as a table of all sites."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from dasarian.core import periods
from dasarian.core.aggregation import FEW_DAYS
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.monitor.parts import Fallen, Heading, Onset, SeasonSoFar, SiteMonitor
from dasarian.report.markup import Html, joined, section, table, tag
from dasarian.report.plot import Plot, figure

# A chance that the rains have begun is worth telling from here.
_WORTH_TELLING = 0.25


def alert_notices(site: SiteMonitor, t: Wording) -> Html:
    return joined(tag("p.notice", t.say(alert.text)) for alert in site.alerts)


def brief_section(site: SiteMonitor, t: Wording, *, alerts: bool = True) -> Html:
    """For the outlook's bulletin, which has little room."""
    words = [t.say(site.dry_days.text)] if site.dry_days else []
    for name, span in _spans(site, t):
        if span.total is not None and span is not site.last_three_months:
            more = "" if span.percent is None else t("monitor.of_normal", percent=span.percent)
            more += t("monitor.lacking", count=span.missing_days) if span.missing_days else ""
            words.append(t("monitor.fell", span=name, total=span.total, more=more))
    said = tag("p", tag("strong", f"{t('monitor.title')}. "), " ".join(words)) if words else None
    return joined(alert_notices(site, t) if alerts else None, said)


def site_section(site: SiteMonitor, step: Step, t: Wording) -> Html:
    """The chart needs the quantiles of `report.site.LEVELS`."""
    season, reporting = site.season, site.reporting
    words = [t.say(site.dry_days.text if site.dry_days else site.undefined["dry_days"])]
    words += onset_in_words(season.onset, t) if season and season.onset else ()
    late = reporting.days_behind and t("monitor.behind", date=reporting.last_observation, days=reporting.days_behind)
    names = ("total", "missing_days", "normal", "percent", "label", "spi")
    header = [t("column.period"), *(t(f"watch.{name}") for name in names)]
    rows = ([name, *_cells(span, t)] for name, span in _spans(site, t))
    reasons = list(_reasons(site, t))
    reasons += (t.say(site.undefined[name]) for name in ("season", "alerts") if name in site.undefined)
    return section(
        site.site,
        tag("p.notice", late) if late else None,
        alert_notices(site, t),
        tag("p", " ".join(words)),
        table(header, rows, t("monitor.title")),
        tag("p.note", " ".join(dict.fromkeys(reasons))) if reasons else None,
        _heading(season, season.heading, step, t) if season and season.heading else None,
    )


def _reasons(site: SiteMonitor, t: Wording) -> Iterator[str]:
    """Why the table has dashes. A reason that holds for only some rows names them."""
    spans, rows = list(_spans(site, t)), defaultdict[str, list[str]](list)
    for row, span in spans:
        for reason in dict.fromkeys(t.say(each) for name, each in span.undefined.items() if name != "onset"):
            rows[reason].append(row)
    for reason, names in rows.items():
        yield reason if len(names) == len(spans) else t("monitor.of_span", span=", ".join(names), reason=reason)


def network_rows(sites: Sequence[SiteMonitor], t: Wording) -> tuple[list[str], list[list[str]]]:
    """A header and a row a site, in words. A figure that crosses a gap has a star."""

    def rain(span: Fallen | None) -> str:
        if span is None or span.total is None:
            return t.number(None)
        share = "" if span.percent is None else f" ({t.percent(span.percent / 100)})"
        return t.number(span.total, 0) + "*" * bool(span.missing_days) + share

    def row(site: SiteMonitor) -> list[str]:
        dry, onset = site.dry_days, site.season and site.season.onset
        days = began = t.number(None)
        # The count of a gauge that has stopped reporting is of another day.
        if dry and dry.label and (site.reporting.days_behind or 0) <= FEW_DAYS:
            days = f"{dry.count}{'*' * bool(dry.missing)} ({t.name('dry_days', dry.label)})"
        if onset and onset.begun is not None:
            began = t.dasarian(onset.date) if onset.date else t("watch.begun" if onset.begun else "watch.not_yet")
        alerts = ", ".join(f"{t(f'watch.{alert.kind}')}: {alert.level}" for alert in site.alerts)
        spans = map(rain, (site.last_dasarian, site.last_month, site.season))
        index = t.number(site.season.spi if site.season else None, 2)
        return [site.site, t(f"watch.{site.reporting.status}"), alerts, days, *spans, index, began]

    names = ("status", "alerts", "dry_days", "dasarian", "month", "season", "spi")
    return [t("column.site"), *(t(f"watch.{name}") for name in names), t("column.onset")], list(map(row, sites))


def network_table(sites: Sequence[SiteMonitor], t: Wording) -> Html:
    listing = table(*network_rows(sites, t), t("monitor.name"), numbers_from=3, cards=True)
    return joined(listing, tag("p.note", t("monitor.key")))


def onset_in_words(onset: Onset, t: Wording) -> Iterator[str]:
    if onset.date:
        yield t("monitor.began", date=onset.date)
    elif onset.status != "awaited":
        yield t({True: "monitor.begun", False: "monitor.no_onset", None: "monitor.onset_hidden"}[onset.begun])
    elif (onset.chance_begun or 0) >= _WORTH_TELLING:
        yield t("monitor.unconfirmed", chance=onset.chance_begun)
    else:
        yield t("monitor.not_begun")
        if onset.expected:
            yield t("monitor.expected", date=onset.expected)
    if onset.normal:
        yield t("monitor.usually", date=t.dasarian(onset.normal)[:-5])


def _spans(site: SiteMonitor, t: Wording) -> Iterator[tuple[str, Fallen]]:
    if site.last_dasarian:
        yield t.dasarian(site.last_dasarian.start), site.last_dasarian
    month = t.period(Step.MONTH, site.last_month.start)
    yield month, site.last_month
    yield f"{t.period(Step.MONTH, site.last_three_months.start)} – {month}", site.last_three_months
    if site.season:
        yield t("monitor.since", start=t.day(site.season.start)), site.season


def _cells(span: Fallen, t: Wording) -> list[str]:
    figures = [t.number(each, 0) for each in (span.total, span.missing_days, span.normal, span.percent)]
    index = f"{t.number(span.spi, 2)} ({t.name('class', span.spi_label)})" if span.spi_label else t.number(None)
    return [*figures, t.name("class", span.label) if span.label else t.number(None), index]


def _heading(season: SeasonSoFar, heading: Heading, step: Step, t: Wording) -> Html:
    low, high = heading.quantiles["0.1"], heading.quantiles["0.9"]
    words = [t("monitor.heading", end=heading.end, name=season.name, mean=heading.mean, low=low, high=high)]
    words += [t("monitor.filled", count=season.missing_days)] if season.missing_days else []
    words += [t("monitor.whole_normal", normal=heading.normal)] if heading.normal else []
    return joined(tag("p", " ".join(words)), heading_chart(season, heading, step, t))


def heading_chart(season: SeasonSoFar, heading: Heading, step: Step, t: Wording) -> Html:
    """The season's running total over those of earlier seasons."""
    first, count = periods.parse_period(step, season.start), len(heading.dates)
    past = sum(date <= season.end for date in heading.dates)
    xs = list(range(first, first + count + 1))
    bands = {level: [0, *values.tolist()] for level, values in heading.cumulative.items()}
    tallest = [0, bands["0.9"][-1], *(each.total for each in heading.past), heading.normal or 0]
    plot = Plot.scaled((first, first + count), tallest, t)
    legend = {"line.observed": t("watch.filled" if season.missing_days else "column.observed")}
    for curve in heading.past_curves.values():
        plot.line("past", xs, [0, *curve.tolist()])
    plot.band("outer", xs, bands["0.1"], bands["0.9"])
    plot.band("inner", xs, bands["0.25"], bands["0.75"])
    plot.line("normal", xs, [0, *heading.cumulative_normal.tolist()])
    plot.upright("now", first + past)
    plot.line("mean", xs[past:], bands["0.5"][past:])
    plot.line("observed", xs[: past + 1], bands["0.5"][: past + 1])
    plot.time_axis(step, t)
    legend |= {"line.mean": t("watch.median"), "inner": t("fan.inner"), "outer": t("fan.outer")}
    legend |= {"line.normal": t("column.normal")} if heading.normal else {}
    legend |= {"line.past": t("watch.past")} if heading.past else {}
    columns = np.array([*(heading.cumulative[level] for level in ("0.1", "0.5", "0.9")), heading.cumulative_normal]).T
    rows = (
        [t.period(step, date), *(t.number(each, 0) for each in values)]
        for date, values in zip(heading.dates, columns.tolist(), strict=True)
    )
    header = [t("column.period"), t("column.low"), t("watch.median"), t("column.high"), t("column.normal")]
    title = t("monitor.chart", start=t.day(season.start))
    return figure(title, plot.drawing("fan", title), legend, header, rows, t)
