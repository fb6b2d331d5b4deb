"""The forecast as Parquet, in the columns of the CSV."""

from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from dasarian.answer import Summary
from dasarian.exports.table import Row, Table
from dasarian.steps import Step

CELLS_IN_GROUP = 400_000
_TEXTS = ("site", "variable", "unit", "kind", "name", "family", "model")
_MOMENTS = ("date", "end", "last_observation")


def write_parquet(summary: Summary, file: BinaryIO) -> None:
    table = Table(summary)
    moment = pa.timestamp("ms") if summary.prediction.history.step is Step.HOUR else pa.date32()
    types = dict.fromkeys(_TEXTS, pa.string()) | dict.fromkeys(_MOMENTS, moment)
    types |= {"version": pa.int32(), "synthetic": pa.bool_()}
    schema = pa.schema(
        [(name, types.get(name, pa.float64())) for name in (*table.SERIES, *table.columns, *table.SOURCE)]
    )
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        group: list[Row] = []
        for series, rows, source in table.series():
            if len(group) * len(schema) >= CELLS_IN_GROUP:
                writer.write_table(_as_arrow(group, schema))
                group = []
            group += [series + row + source for row in rows]
        writer.write_table(_as_arrow(group, schema))


def _as_arrow(rows: list[Row], schema: pa.Schema) -> pa.Table:
    columns = [
        pa.array(cells, pa.string() if field.name in _MOMENTS else field.type).cast(field.type)
        for field, cells in zip(schema, zip(*rows, strict=True), strict=True)
    ]
    return pa.table(columns, schema=schema)
