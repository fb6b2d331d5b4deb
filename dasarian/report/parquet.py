"""Tables as Parquet, in the columns of the CSV."""

from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from dasarian.jobs.table import Table

_TYPES = {"text": pa.string(), "count": pa.int32(), "flag": pa.bool_(), "date": pa.date32(), "time": pa.timestamp("ms")}


def write_parquet(parts: Iterator[Table], file: BinaryIO) -> None:
    """Each part becomes a row group."""
    first = next(parts)
    schema = pa.schema([(column.name, _TYPES.get(column.kind, pa.float64())) for column in first.columns])
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for table in chain([first], parts):
            columns = [
                pa.array(cells, pa.string() if pa.types.is_temporal(field.type) else field.type).cast(field.type)
                for field, cells in zip(schema, zip(*table.rows, strict=True), strict=False)
            ]
            writer.write_table(pa.table(columns, schema=schema) if columns else schema.empty_table())
