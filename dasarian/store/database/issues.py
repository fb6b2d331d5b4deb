"""Keeps issued forecasts, and gives them back."""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select

from dasarian.core.series import Key
from dasarian.store.database.schema import cases, issues

_FACTS = [column for column in issues.c if column.name != "answer"]
_Part = tuple[Sequence[Key], bytes]


def next_number(connection: Connection, model: str) -> int:
    return (connection.scalar(select(func.max(issues.c.number)).where(issues.c.model == model)) or 0) + 1


def repeated(connection: Connection, model: str, start: str, digest: str) -> Row[Any] | None:
    """The same forecast, unless its model has been issued for that start from other data since."""
    alike = select(*_FACTS).where(issues.c.model == model, issues.c.start == start).order_by(issues.c.number.desc())
    rows = connection.execute(alike).all()
    latest = [row for row in rows if (row.version, row.batch) == (rows[0].version, rows[0].batch)]
    return next((row for row in latest if row.digest == digest), None)


def keep(connection: Connection, model: str, number: int, answer: bytes, parts: Iterable[_Part], **facts: Any) -> None:
    answer = zlib.compress(answer, level=1)
    connection.execute(issues.insert(), {"model": model, "number": number, "answer": answer, **facts})
    for position, (keys, numbers) in enumerate(parts):
        row = {"model": model, "issue": number, "part": position, "series": [*map(list, keys)], "numbers": numbers}
        connection.execute(cases.insert(), row)


def listed(connection: Connection, model: str) -> Sequence[Row[Any]]:
    return connection.execute(select(*_FACTS).where(issues.c.model == model).order_by(issues.c.number)).all()


def answer_of(connection: Connection, model: str, number: int) -> bytes | None:
    found = connection.scalar(select(issues.c.answer).where(issues.c.model == model, issues.c.number == number))
    return found and zlib.decompress(found)


def scorable(connection: Connection, model: str) -> set[int]:
    """The numbers of the issues that have cases."""
    return set(connection.scalars(select(cases.c.issue).where(cases.c.model == model, cases.c.part == 0)))


def parts_of(connection: Connection, model: str, numbers: Sequence[int]) -> list[tuple[int, _Part]]:
    """Each with its issue's number."""
    found = cases.select().where(cases.c.model == model, cases.c.issue.in_(numbers)).order_by("issue", "part")
    return [(row.issue, ([Key(*pair) for pair in row.series], row.numbers)) for row in connection.execute(found)]
