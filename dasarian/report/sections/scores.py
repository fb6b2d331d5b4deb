"""A model's backtest: the leaderboard, skill by lead and reliability."""

from collections.abc import Callable, Mapping, Sequence

from dasarian.core.variables import VARIABLES
from dasarian.core.wording import Wording
from dasarian.families import BASELINE_FAMILY, REGISTRY
from dasarian.jobs.evaluate.result import Backtest, LeadScores, Standing
from dasarian.report.markup import Content, Html, table, tag
from dasarian.report.plot import Plot, figure
from dasarian.store.model import Skipped

_MOST_SKIPPED = 200


def skipped_series(skipped: Sequence[Skipped], t: Wording) -> Html | None:
    """What a family could not be fitted to, and why."""
    if not skipped:
        return None
    header = [t(key) for key in ("column.site", "column.variable", "scores.family", "scores.reason")]
    rows = (
        [each.site, t.variable(each.variable), each.family, tag("span.prose", t.say(each.reason))]
        for each in skipped[:_MOST_SKIPPED]
    )
    title = t("scores.skipped", count=t.number(len(skipped), 0))
    more = tag("p.note", t("scores.more", count=_MOST_SKIPPED)) if len(skipped) > _MOST_SKIPPED else None
    return tag("details", tag("summary", title), table(header, rows, title, numbers_from=len(header)), more)


def backtest_sections(metrics: Backtest, t: Wording) -> list[Html]:
    """One for each variable. Only the first is unfolded."""
    if not metrics.leaderboard:
        return [tag("p.notice", t("scores.none"))]
    sections: list[Html] = []
    for variable in sorted({row.variable for row in metrics.leaderboard}, key=lambda name: (name != "rain", name)):
        board = [row for row in metrics.leaderboard if row.variable == variable]
        leads = [row for row in metrics.scores if row.variable == variable]
        shares = {row.family: row.reliability for row in board if row.reliability}
        charts = tag("div.pair", _by_lead(leads, metrics.step, t), reliability_chart(shares, t) if shares else None)
        title = tag("summary", t("scores.details", variable=t.variable(variable)))
        sections.append(tag("details.scores", title, _leaderboard(board, t), charts, open=None if sections else ""))
    return sections


def _stroke(family: str) -> str:
    """A family keeps its colour and its dashes in every chart."""
    others = [name for name in REGISTRY if name != BASELINE_FAMILY]
    return f"family-{others.index(family) % 6}" if family in others else "normal"


def _leaderboard(board: Sequence[Standing], t: Wording) -> Html:
    def row(each: Standing) -> list[Content]:
        verdict = "baseline" if each.family == BASELINE_FAMILY else each.verdict.replace(" ", "_")
        interval = " … ".join(t.number(100 * end) for end in each.judged_interval or ()) or t.number(None)
        skills = (t.number(None if share is None else 100 * share) for share in (each.skill, each.foresight))
        errors = (t.number(error, 2) for error in (each.crps, each.rmse, each.mae))
        name = [each.family, " ", tag("span.mark", t("scores.best_mark"))] if each is board[0] else each.family
        return [name, t(f"verdict.{verdict}"), *skills, interval, *errors, t.percent(each.cover)]

    header = [t(f"scores.{name}") for name in ("family", "verdict", "skill", "foresight", "interval")]
    unit = t.name("unit", VARIABLES[board[0].variable].unit)
    header += [*(f"{name} ({unit})" for name in ("CRPS", "RMSE", "MAE")), t("scores.cover")]
    return table(header, map(row, board), t("scores.leaderboard"), numbers_from=2)


def _by_lead(rows: Sequence[LeadScores], step: str, t: Wording) -> Html:
    skills: dict[str, list[float | None]] = {}
    for row in rows:
        skills.setdefault(row.family, []).append(row.skill)
    return lead_chart(range(1, max(row.lead for row in rows) + 1), skills, step, t)


def lead_chart(
    leads: Sequence[int],
    shares: Mapping[str, Sequence[float | None]],
    step: str,
    t: Wording,
    stroke: Callable[[str], str] = _stroke,
) -> Html:
    """A line of skill for each name. `stroke` gives its class."""
    skills, stop = {name: [each and 100 * each for each in line] for name, line in shares.items()}, leads[-1] + 1
    plot = Plot.scaled((0.5, stop - 0.5), [0, *(each or 0 for line in skills.values() for each in line)], t)
    for family, line in skills.items():
        plot.line(stroke(family), leads, line)
    every = max(len(leads) // 6, 1)
    plot.x_axis({lead: str(lead) for lead in leads if lead == 1 or lead % every == 0})
    ahead = t("scores.ahead", steps=t(f"many.{step}"))
    plot.x_axis({stop / 2: ahead}, row=2)
    title, legend = t("scores.by_lead"), {f"line.{stroke(family)}": family for family in skills}
    lines = ([str(lead), *map(t.number, values)] for lead, *values in zip(leads, *skills.values(), strict=True))
    return figure(title, plot.drawing("fan", title), legend, [ahead, *skills], lines, t)


def reliability_chart(
    shares: Mapping[str, Mapping[str, float]], t: Wording, stroke: Callable[[str], str] = _stroke
) -> Html:
    plot, ticks = Plot((0, 1)), {share: t.percent(share) for share in (0, 0.25, 0.5, 0.75, 1)}
    plot.y_axis(ticks)
    plot.x_axis(ticks)
    plot.x_axis({0.5: t("scores.forecast_chance")}, row=2)
    plot.line("now", (0, 1), (0, 1))
    for family, below in shares.items():
        plot.line(stroke(family), map(float, below), below.values())
    levels = next(iter(shares.values()))
    rows = ([t.percent(float(level)), *(t.percent(below[level]) for below in shares.values())] for level in levels)
    legend = {f"line.{stroke(family)}": family for family in shares} | {"line.now": t("scores.ideal")}
    title = t("scores.reliability")
    return figure(title, plot.drawing("fan", title), legend, [t("scores.forecast_chance"), *shares], rows, t)
