"""Files, the tables of cells in them, and the limits on both."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from dasarian.core.arrays import Ints
from dasarian.core.errors import TooLargeError
from dasarian.core.messages import verbatim
from dasarian.reading.headers.header import Header
from dasarian.reading.options import Limits


@dataclass(frozen=True)
class File:
    """`name` is what messages call it. `content` is its bytes, or where to find them."""

    name: str
    content: bytes | Path

    def __post_init__(self) -> None:
        # As plain text, a name such as sites.csv in an error would be taken for the option `sites`.
        object.__setattr__(self, "name", verbatim(self.name))

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def load(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()


@dataclass
class Table:
    """The rows under a header. `cells` has an array for each column, and `rows` says where each row came from.

    `path` names the file, and `site` is the site of rows that name none.
    """

    path: str
    sheet: str | None
    header: Header
    cells: Sequence[NDArray[Any]] | NDArray[Any]
    rows: Ints
    site: str = ""

    @property
    def file(self) -> str:
        return sheet_label(self.path, self.sheet)


def sheet_label(path: str, sheet: str | None) -> str:
    return verbatim(f"{path} [{sheet}]") if sheet else path


@dataclass
class Budget:
    """Counts what has been read against the limits."""

    limits: Limits
    spent: dict[str, int] = field(default_factory=dict)

    def spend(self, file: str, **amounts: int) -> None:
        self.check(file, **amounts)
        for name, amount in amounts.items():
            self.spent[name] = self.spent.get(name, 0) + amount

    def check(self, file: str, **amounts: int) -> None:
        for name, amount in amounts.items():
            if self.spent.get(name, 0) + amount > (limit := getattr(self.limits, name)):
                raise TooLargeError("read.past_limit", file, most=limit, what=name)
