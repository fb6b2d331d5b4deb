"""How a result shows itself in a notebook: its charts where it has any, and otherwise the top of its table."""

from collections.abc import Callable, Mapping
from html import escape
from itertools import islice

from dasarian.core.language import Interface, Language
from dasarian.core.wording import Wording
from dasarian.jobs.bulletin import BulletinRequest
from dasarian.jobs.classify.result import ClassifyResult
from dasarian.jobs.forecast.result import ForecastResult
from dasarian.jobs.monitor.result import MonitorResult
from dasarian.jobs.plan.result import PlanResult
from dasarian.jobs.result import About, Result
from dasarian.jobs.scheme.result import SchemeResult
from dasarian.jobs.verify.result import Verification
from dasarian.report import views
from dasarian.report.bulletin import stylesheet
from dasarian.report.markup import Html, joined, table, tag
from dasarian.report.monitoring import monitor_view, monitored
from dasarian.report.scheme import scheme_view
from dasarian.report.sections.notices import library_notes
from dasarian.report.sections.verification import verification_view
from dasarian.report.site import SiteReport

MOST_SITES, MOST_ROWS = 3, 40
_SITE_VIEWS: Mapping[type[Result], Callable[[SiteReport, Wording], Html]] = {
    ForecastResult: views.forecast_view,
    ClassifyResult: views.classes_view,
    PlanResult: views.plan_view,
}


def to_html(result: Result, lang: Language | str = Language.ENGLISH) -> str:
    """A fragment with its own style, which it keeps from the rest of the page."""
    t = Wording(Language(lang), Interface.LIBRARY)
    shown = _charts(result, t) if isinstance(result, About) else None
    if isinstance(result, Verification):
        shown = verification_view(result, t)
    content = tag(
        "div.report", shown or joined(_top_rows(result, t), library_notes(getattr(result, "warnings", ()), t))
    )
    page = f"<!doctype html><style>{stylesheet('report')} body {{ background: white; }}</style>{content}"
    return f'<iframe sandbox title="dasarian" width="100%" height="640" srcdoc="{escape(page)}"></iframe>'


def _charts(result: About, t: Wording) -> Html | None:
    if isinstance(result, SchemeResult):
        return scheme_view(result, t)
    if isinstance(result, MonitorResult):
        return monitor_view(
            monitored(BulletinRequest.around(result.origin.request), result.origin.history), t, MOST_SITES
        )
    view, history = _SITE_VIEWS.get(type(result)), result.origin.history
    if view is None or result.family is None:
        return None
    request, left_out = BulletinRequest.around(result.origin.request), {each.site for each in result.skipped}
    sites = islice((site for site in history.selected if site not in left_out), MOST_SITES)
    return joined(view(SiteReport(request, history, site), t) for site in sites)


def _top_rows(result: Result, t: Wording) -> Html:
    flat = result.table()
    rows = (["" if cell is None else t.say(cell) for cell in row] for row in islice(flat.rows, MOST_ROWS))
    return table([column.name for column in flat.columns], rows, t("word.table"))
