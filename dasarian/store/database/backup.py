"""Copies the whole database to an SQLite file and back, which also moves it between SQLite and PostgreSQL."""

import os
from pathlib import Path

from sqlalchemy import Connection

from dasarian.core.errors import InputError
from dasarian.store.database import engine, schema
from dasarian.store.database.errors import DatabaseError
from dasarian.store.database.handle import Database
from dasarian.store.disk import sync_folder

_ROWS_AT_ONCE = 64
_TABLES = [table for table in schema.metadata.sorted_tables if table is not schema.schema]


def back_up(database: Database, path: Path) -> int:
    """As of one moment, while the service runs. The file appears whole, and replaces none. Gives the rows copied."""
    if path.exists() or not path.parent.is_dir():
        raise InputError("database.backup_exists" if path.exists() else "output.unwritable", path=path)
    draft = path.with_name(f".dasarian-{os.urandom(8).hex()}.part")
    try:
        with engine.writing(engine.file_engine(draft), "") as target, database.reading() as source:
            count = _copy(source, target) if source else 0
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)
    return count


def restore(database: Database, path: Path) -> int:
    """Only into a database that is empty, so that a restore never loses anything."""
    if not path.is_file():
        raise InputError("database.not_a_backup", path=path)
    backup = engine.file_engine(path)
    try:
        with engine.reading(backup) as source:
            whole = source and source.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
    except DatabaseError as error:
        if error.code != "database.failed":
            raise
        whole = False
    if not whole:
        raise InputError("database.not_a_backup", path=path)
    database.path.parent.mkdir(parents=True, exist_ok=True)
    with database.writing("") as target, engine.reading(backup) as source:
        if any(target.execute(table.select().limit(1)).first() for table in _TABLES):
            raise InputError("database.not_empty")
        return _copy(source, target) if source else 0


def _copy(source: Connection, target: Connection) -> int:
    count = 0
    for table in _TABLES:
        for rows in source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
            count += len(rows)
    return count
