"""Checks of a series against its own record."""

from dasarian.reading.report import Findings
from dasarian.series import Series


def implausible_spans(series: Series, findings: Findings, *, kept: bool) -> list[tuple[int, int]]:
    return []
