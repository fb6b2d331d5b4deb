"""What became of the rows that were typed."""

from collections import defaultdict

import numpy as np

from dasarian.core.variables import VARIABLES
from dasarian.core.wording import LONGEST_QUOTE, Wording
from dasarian.jobs.typed import Taken
from dasarian.report.markup import Html, joined, table, tag


def typed_section(taken: Taken, t: Wording) -> Html:
    counts = t("recent.counts", taken=len(taken.values), refused=len(taken.refused))
    refusals = (
        tag(
            "li",
            tag("strong", t("recent.row", row=each.row), f", {t.variable(each.variable)}" if each.variable else None),
            " ",
            tag("q", each.text[:LONGEST_QUOTE]),
            f": {t.say(each.reason)}",
        )
        for each in taken.refused
    )
    return joined(
        tag("p", tag("strong", counts if taken.values else t("recent.none_taken"))),
        tag("ul.refused", refusals) if taken.refused else None,
        (tag("p.notice", t.say(each)) for each in taken.warnings),
        _table(taken, t) if taken.values else None,
    )


def _table(taken: Taken, t: Wording) -> Html:
    names = list(dict.fromkeys(cell.variable for cell in taken.values))
    rows: dict[np.datetime64, dict[str, float]] = defaultdict(dict)
    for cell in taken.values:
        rows[cell.time][cell.variable] = cell.value
    units = (f"{t.variable(name)} ({t.name('unit', VARIABLES[name].unit)})" for name in names)
    lines = (
        [t.period(taken.step, str(time)), *(t.number(rows[time].get(name)) for name in names)] for time in sorted(rows)
    )
    return table([t(f"one.{taken.step}").capitalize(), *units], lines, t("recent.taken"))
