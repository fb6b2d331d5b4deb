"""The scores of issued forecasts, as tables and charts."""

from collections.abc import Iterable, Sequence

from dasarian.core.steps import Step
from dasarian.core.wording import Wording
from dasarian.jobs.evaluate.result import Scores
from dasarian.jobs.history import SYNTHETIC
from dasarian.jobs.verify.result import Kind, Verification, Verified
from dasarian.report.markup import Html, joined, section, table, tag
from dasarian.report.sections import notices
from dasarian.report.sections.scores import lead_chart, reliability_chart


def verification_view(result: Verification, t: Wording) -> Html:
    return joined(
        notices.synthetic_label(result.synthetic, t),
        tag("p", t("verify.counts", issues=result.issues, awaited=result.awaited)),
        (tag("p.notice", t.say(each)) for each in result.warnings if each != SYNTHETIC),
        (_section(kind, each, result.step, t) for kind, each in result.each()),
        tag("p.note", t("verify.meaning")) if result.issues else None,
    )


def verification_sheet(result: Verification, t: Wording) -> Html:
    header = tag("header", tag("p", result.model), tag("h1", t("verify.title")))
    return tag("article.report", header, verification_view(result, t))


def title_of(kind: Kind, verified: Verified, t: Wording) -> str:
    return t("verify.of", variable=t.variable(verified.variable), kind=t(f"verify.{kind}"))


def score_rows(by: str, rows: Iterable[tuple[object, Scores]], t: Wording) -> tuple[list[str], Sequence[list[str]]]:
    """A header and its rows, in words."""

    def cells(each: Scores) -> list[str]:
        errors = (t.number(error, 2) for error in (each.crps, each.rmse, each.mae, each.bias))
        return [t.number(each.count, 0), t.number(each.skill and 100 * each.skill), *errors, t.percent(each.cover)]

    header = [by, t("column.count"), t("verify.skill"), "CRPS", "RMSE", "MAE", t("verify.bias"), t("verify.cover")]
    return header, [[str(name), *cells(each)] for name, each in rows]


def groups_of(verified: Verified, t: Wording) -> dict[str, list[tuple[object, Scores]]]:
    """By the heading of each table's first column."""
    return {
        t("verify.season"): [(t("verify.all"), verified), *((each.season, each) for each in verified.by_season)],
        t("column.site"): [(each.site, each) for each in verified.by_site],
        t("column.lead"): [(each.lead, each) for each in verified.by_lead],
    }


def _section(kind: Kind, verified: Verified, step: Step, t: Wording) -> Html:
    name = t(f"verify.{kind}")
    skills = {name: [each.skill for each in verified.by_lead]}
    leads = [each.lead for each in verified.by_lead]
    charts = [
        lead_chart(leads, skills, step, t, lambda _: "family-0") if verified.skill is not None else None,
        reliability_chart({name: verified.reliability}, t, lambda _: "family-0") if verified.reliability else None,
    ]
    seasons, sites, by_lead = (table(*score_rows(by, rows, t), by) for by, rows in groups_of(verified, t).items())
    more = tag("details", tag("summary", t("sheet.by_lead")), by_lead)
    return section(title_of(kind, verified, t), tag("div.pair", charts), seasons, sites, more)
