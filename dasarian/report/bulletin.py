"""The bulletin: one HTML file with no script and no link, which prints on at most two A4 pages for a site."""

import base64
import hashlib
from collections import defaultdict
from functools import cache
from importlib.resources import files

from dasarian.core.errors import CannotFitError, TooLargeError
from dasarian.core.language import Language
from dasarian.core.messages import Message
from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.bulletin import BulletinRequest, MonitorBulletinRequest
from dasarian.jobs.history import History
from dasarian.report.markup import Content, Html, section, tag
from dasarian.report.monitoring import monitor_sheet, monitored, so_far_section
from dasarian.report.sections import notices
from dasarian.report.sections.outlook import fan_chart, hour_table, month_table
from dasarian.report.sections.planting import planting_section
from dasarian.report.sections.season import season_section, zone_section
from dasarian.report.sections.spells import spells_section
from dasarian.report.site import SiteReport

MAX_SITES = 500
# The variables that get a chart, in order of preference. Others would not fit on the paper.
_CHARTED = ("rain", "temperature", "humidity", "temperature_max", "temperature_min")
_MOST_CHARTS = 3
_MOST_CROPS_BESIDE_CHARTS = 3


def stylesheet(name: str) -> str:
    return (files(__package__) / f"{name}.css").read_text(encoding="utf-8")


@cache
def _head() -> Html:
    style = stylesheet("report") + stylesheet("bulletin")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'sha256-{digest}'"
    return Html(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<link rel="icon" href="data:,"><style>{style}</style>'
    )


def bulletin(request: BulletinRequest, history: History, language: Language = Language.ENGLISH) -> str:
    """Each site starts a new sheet, unless the request is for the `regional` one."""
    if request.regional:
        from dasarian.report.regional import regional_page

        return regional_page(request, history, language)
    if (count := len(history.selected)) > MAX_SITES:
        raise TooLargeError("output.too_many_sheets", "only", count=count, most=MAX_SITES)
    t, sheets, refusals = Wording(language), [], {}
    if isinstance(request, MonitorBulletinRequest):
        return document(t("monitor.name"), monitor_sheet(monitored(request, history), t), t)
    for site in history.selected:
        try:
            sheets.append(_sheet(SiteReport(request, history, site), t))
        except CannotFitError as refusal:
            refusals[site] = refusal
    if not sheets:
        raise next(iter(refusals.values()))
    reasons = {each.site: each.reason for each in history.skipped if each.site not in history.selected}
    reasons |= {site: each.message for site, each in refusals.items()}
    left_out = notices.library_notes(
        [Message("source.left_out", site=site, reason=reason) for site, reason in reasons.items()], t
    )
    title = t("bulletin.name") + (f": {next(iter(history.selected))}" if count == 1 else "")
    return document(title, [sheets, left_out], t)


def document(title: str, body: Content, t: Wording) -> str:
    """A file for printing, in the bulletin's style."""
    page = tag("html", tag("head", _head(), tag("title", title)), tag("body", body), lang=t.language)
    return f"<!doctype html>\n{page}\n"


def _sheet(report: SiteReport, t: Wording) -> Html:
    outlooks, step = report.series, report.step
    charted = [outlooks[name] for name in dict.fromkeys((*_CHARTED, *outlooks)) if name in outlooks][:_MOST_CHARTS]
    fans = [fan_chart(outlook, t) for outlook in charted]
    body: list[Content]
    if step is Step.HOUR:
        body = [section(t("bulletin.hours"), tag("div.pair", fans), hour_table(charted, t))]
    else:
        others = tag("div.pair", fans[1:]) if len(report.request.crops) <= _MOST_CROPS_BESIDE_CHARTS else None
        body = [section(t("bulletin.outlook"), fans[0], month_table(charted[0], t), others)]
        if "rain" in outlooks:
            seasons = [so_far_section(report, t), season_section(report, t, chart=False), zone_section(report, t)]
            body = [seasons, body, spells_section(report, t), planting_section(report, t)]
    by_skill = defaultdict(list)
    for outlook in charted:
        by_skill[notices.skill_of(outlook, t)].append(t.variable(outlook.figures.variable))
    skills = (tag("p.skill", tag("strong", f"{', '.join(names)}: "), words) for words, names in by_skill.items())
    kind = t("bulletin.hourly_name" if step is Step.HOUR else "bulletin.name")
    return tag(
        "article.report",
        tag("header", tag("p", f"{kind} · {notices.span_in_words(report, t)}"), tag("h1", report.site.name)),
        notices.data_notices(report, t),
        body,
        section(t("trust.title"), skills, notices.how_to_read(report, t)),
        section(t("source.title"), notices.synthetic_label(report.synthetic, t), notices.source(report, t)),
    )
