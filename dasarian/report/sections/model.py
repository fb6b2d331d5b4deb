"""A trained model in brief: how good it is at each variable, and what its training left out."""

from collections.abc import Sequence

from dasarian.core.variables import VARIABLES
from dasarian.core.wording import Wording
from dasarian.families import BASELINE_FAMILY
from dasarian.jobs.evaluate.result import Backtest, Standing
from dasarian.jobs.notes import data_warnings
from dasarian.quality.findings import Note
from dasarian.report.markup import Content, Html, table, tag


def summary_table(metrics: Backtest, t: Wording) -> Html | None:
    """A row for each variable, of the family that leads there."""
    best: dict[str, Standing] = {}
    for row in sorted(metrics.leaderboard, key=lambda row: list(VARIABLES).index(row.variable)):
        best.setdefault(row.variable, row)

    def cells(row: Standing) -> list[Content]:
        verdict = t("verdict.baseline" if row.family == BASELINE_FAMILY else f"verdict.{row.verdict.replace(' ', '_')}")
        return [
            t.variable(row.variable),
            row.family,
            tag("span.mark", verdict) if row.verdict == "better" else verdict,
            t.number(row.foresight and 100 * row.foresight),
            f"{t.number(row.mae)} {t.name('unit', VARIABLES[row.variable].unit)}",
            t.percent(row.cover),
        ]

    header = [
        t("column.variable"),
        *(t(f"scores.{name}") for name in ("best", "verdict", "foresight", "miss", "cover")),
    ]
    return table(header, map(cells, best.values()), t("scores.summary"), numbers_from=3, cards=True) if best else None


def training_notes(notes: Sequence[Note], site: str | None, t: Wording) -> Html | None:
    """What was assumed, changed or left out in the data, at one site or at all."""
    lines = data_warnings(notes, None, [site] if site else {note.site or "" for note in notes})
    items = tag("ul", (tag("li", t.say(line)) for line in lines))
    return tag("details", tag("summary", t("scores.data_notes")), items, open="") if lines else None
