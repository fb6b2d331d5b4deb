"""A result as rows, which every table of it is written from: a data frame, CSV, Excel or Parquet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from dasarian.core.messages import Message

if TYPE_CHECKING:
    import pandas as pd

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Column:
    """Dates and times are ISO text in the rows, a share runs from 0 to 1, and a score shows three decimals.

    Any cell may be None.

    A workbook heads it with `title`, or else with the text `column.NAME`, and words its cells by the topic `names`.
    """

    name: str
    kind: Literal["text", "number", "degrees", "score", "share", "count", "flag", "date", "time"] = "number"
    title: Message | None = None
    names: str | None = None
    brief: bool = False  # whether the command line shows it in the table of sites


@dataclass(frozen=True)
class Table:
    """`rows` can be walked once. The `keys` columns tell the rows apart, and become the dimensions in xarray."""

    columns: Sequence[Column]
    rows: Iterable[Row]
    keys: Sequence[str] = ()

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame(list(self.rows), columns=[column.name for column in self.columns])
        return frame.astype({column.name: _DTYPES[column.kind] for column in self.columns})


_DTYPES = {"text": "str", "number": "float64", "score": "float64", "share": "float64", "count": "Int64"}
_DTYPES |= {"degrees": "float64", "flag": "boolean", "date": "datetime64[s]", "time": "datetime64[s]"}

SITE = Column("site", "text")
VARIABLE = Column("variable", "text", names="variable")
