"""A forecast as one long table, a series at a time. CSV and Parquet hold it as it is; a workbook rearranges it."""

from collections.abc import Iterator, Mapping
from typing import Any

from dasarian import periods
from dasarian.answer import Summary

Row = tuple[Any, ...]
TERCILES = ("below", "normal", "above")


class Table:
    """A row is the site, the variable and its unit; then `columns`; then where the forecast came from.

    When totals are asked for, their rows follow each series' periods and fill the columns that periods leave empty.
    """

    SERIES = ("site", "variable", "unit")
    SOURCE = ("family", "model", "version", "synthetic", "last_observation")

    def __init__(self, summary: Summary) -> None:
        self.summary, prediction = summary, summary.prediction
        step, start = prediction.history.step, prediction.history.start
        self._ends = [periods.last_day(step, start + lead) for lead in range(prediction.horizon)]
        self._about = prediction.about()
        self.amounts = sorted({amount for amounts in summary.thresholds.values() for amount in amounts})
        self.figures = ["mean", *(f"q{level}" for level in summary.levels)]
        self.paths = [f"path_{number}" for number in range(1, summary.samples + 1)]
        chances = [f"p_{part}" for part in TERCILES] + [f"p_over_{amount:.15g}" for amount in self.amounts]
        self.total_columns = ["kind", "name", "normal", *chances] if summary.windows else []
        self.columns = ["date", "end", *self.figures, *self.paths, *self.total_columns]

    def period_rows(self, entry: Mapping[str, Any]) -> Iterator[Row]:
        """Date, end, figures and paths."""
        numbers = (entry["mean"], *entry["quantiles"].values(), *entry["samples"])
        return zip(entry["dates"], self._ends, *(column.tolist() for column in numbers), strict=True)

    def total_parts(self, total: Mapping[str, Any]) -> tuple[Row, Row]:
        """Date, end and figures; and the `total_columns`."""
        quantiles, terciles = total["quantiles"] or {}, total["terciles"] or {}
        over = {each["amount"]: each["probability"] for each in total["exceedance"] or ()}
        figures = (total["mean"], *(quantiles.get(str(level)) for level in self.summary.levels))
        chances = (*map(terciles.get, TERCILES), *map(over.get, self.amounts))
        normal = total["normal"] and total["normal"]["mean"]
        return (total["start"], total["end"], *figures), (total["kind"], total["name"], normal, *chances)

    def series(self) -> Iterator[tuple[Row, list[Row], Row]]:
        """For each series: its `SERIES` cells, its rows of `columns`, and its `SOURCE` cells."""
        no_total, no_paths = (None,) * len(self.total_columns), (None,) * len(self.paths)
        for entry in self.summary.entries():
            rows = [row + no_total for row in self.period_rows(entry)]
            rows += [figures + no_paths + rest for figures, rest in map(self.total_parts, entry["totals"])]
            known = self._about | entry
            yield tuple(known[name] for name in self.SERIES), rows, tuple(known[name] for name in self.SOURCE)
