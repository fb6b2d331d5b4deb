"""The tables. Arrays are stored as little-endian bytes, and times as ISO text in UTC."""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, Connection, Integer, LargeBinary, MetaData, Table, Text, inspect, select

from dasarian.store.database.errors import DatabaseError

VERSION = 1
metadata = MetaData()


def key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def filled(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


schema = Table("dasarian_schema", metadata, key("version", Integer))

# One row for each model that has had a batch. `revision` counts its batches and undoings, and `token` is new after
# each, also where a restored backup has set the count back. `log` stays for as long as the row does.
logs = Table(
    "dasarian_logs",
    metadata,
    key("model"),
    filled("log"),
    filled("token"),
    filled("revision", Integer),
    filled("last_undo", Integer),
)

batches = Table(
    "dasarian_batches",
    metadata,
    key("model"),
    key("number", Integer),
    filled("time"),
    filled("source"),
    *(filled(name, Integer) for name in ("added", "changed", "unchanged", "refused")),
    Column("first", Text),
    Column("last", Text),
    Column("undone", Text),
)

# What each batch added or changed, from period `start`, with NaN between. Rows are never changed or deleted.
readings = Table(
    "dasarian_readings",
    metadata,
    key("model"),
    key("batch", Integer),
    *map(key, ("site", "variable", "step")),
    key("start", Integer),
    filled("numbers", LargeBinary),
)

# The coordinates that each batch gave or changed, as a list of sites.
places = Table("dasarian_places", metadata, key("model"), key("batch", Integer), filled("sites", JSON))

# The rows of guidance that each batch added or changed: their three days and two numbers, as in `core.guidance.Issues`.
guidance = Table(
    "dasarian_guidance",
    metadata,
    key("model"),
    key("batch", Integer),
    *map(key, ("source", "site", "variable", "kind")),
    filled("days", LargeBinary),
    filled("numbers", LargeBinary),
)

# The readings that stand, and the batch of each, so that reading them costs no more after a thousand batches.
standing = Table(
    "dasarian_standing",
    metadata,
    *map(key, ("model", "site", "variable", "step")),
    key("start", Integer),
    filled("numbers", LargeBinary),
    filled("batches", LargeBinary),
)

# Forecasts as they were given out. `answer` is their JSON, compressed. Rows are never changed or deleted.
issues = Table(
    "dasarian_issues",
    metadata,
    key("model"),
    key("number", Integer),
    *map(filled, ("time", "step", "start", "family", "digest")),
    *(filled(name, Integer) for name in ("version", "batch", "series")),
    filled("hindcast", Boolean),
    filled("answer", LargeBinary),
)

# What scoring an issue takes, a few hundred series a row. `jobs/issue/cases.py` has the layout of `numbers`.
cases = Table(
    "dasarian_cases",
    metadata,
    key("model"),
    key("issue", Integer),
    key("part", Integer),
    filled("series", JSON),
    filled("numbers", LargeBinary),
)

# The files that the routine has taken from its folder. `stamp` is a file's name, size and time, and saves reading it.
files = Table("dasarian_files", metadata, key("model"), key("stamp"), filled("digest"))


def exists(connection: Connection) -> bool:
    """Whether the tables are there. Those of a later release are refused, since writing to them could do harm."""
    if not inspect(connection).has_table(schema.name):
        return False
    if (found := connection.execute(select(schema.c.version)).scalar_one()) > VERSION:
        raise DatabaseError("database.newer_schema", found=found, most=VERSION)
    return True


def create(connection: Connection) -> None:
    metadata.create_all(connection)
    connection.execute(schema.insert(), {"version": VERSION})
