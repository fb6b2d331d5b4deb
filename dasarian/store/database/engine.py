"""Transactions on SQLite or PostgreSQL. A read sees one moment, and a model's writers take turns."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchModuleError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from dasarian.store.database import schema
from dasarian.store.database.errors import DatabaseError, DiskFullError, ReadOnlyError

WAIT_SECONDS = 60
CONNECT_SECONDS = 5
# The first half of our advisory locks' keys, which keeps them apart from other programs' in the same database.
_OUR_LOCKS = 0x64617361
_READ_ONLY = {sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, "25006", "42501"}
_FULL = {sqlite3.SQLITE_FULL, "53100"}
_BUSY = {sqlite3.SQLITE_BUSY, "55P03"}


def file_engine(path: Path) -> Engine:
    """It keeps SQLite's rollback journal: a write-ahead log could not be read from a read-only mount."""
    settings = {"timeout": WAIT_SECONDS, "isolation_level": None}
    # No pool, so that a file that was restored from a backup is the one that is opened.
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool, connect_args=settings)

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if connection.get_execution_options().get("writes"):
            # Deleting the journal is what commits, and only EXTRA waits until that is on the disk.
            connection.exec_driver_sql("PRAGMA synchronous = EXTRA")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql("BEGIN")

    return engine


def server_engine(address: str) -> Engine:
    try:
        url = make_url(address)
        if url.get_backend_name() not in ("postgres", "postgresql"):
            raise DatabaseError("database.bad_url")
        url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": str(CONNECT_SECONDS), **url.query})
        return create_engine(url, pool_pre_ping=True, hide_parameters=True)
    except (ArgumentError, NoSuchModuleError, ValueError):
        # Without the cause, which would quote the password.
        raise DatabaseError("database.bad_url") from None
    except ImportError:
        raise DatabaseError("database.no_driver") from None


@contextmanager
def reading(engine: Engine) -> Iterator[Connection | None]:
    """None while nothing has ever been written."""
    one_moment: dict[str, Any] = {} if engine.name == "sqlite" else {"isolation_level": "REPEATABLE READ"}
    with explained(), engine.connect().execution_options(**one_moment) as connection:
        yield connection if schema.exists(connection) else None


@contextmanager
def writing(engine: Engine, model: str) -> Iterator[Connection]:
    """All or nothing, and on the disk when the block ends."""
    with explained(writes=True), engine.connect().execution_options(writes=True) as connection, connection.begin():
        _lock(connection, model)
        if not schema.exists(connection):
            _lock(connection, "")
            if not schema.exists(connection):
                schema.create(connection)
        yield connection


def _lock(connection: Connection, name: str) -> None:
    """SQLite has locked the whole file by now."""
    if connection.engine.name == "postgresql":
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'")
        connection.execute(select(func.pg_advisory_xact_lock(_OUR_LOCKS, zlib.crc32(name.encode()) >> 1)))


@contextmanager
def explained(*, writes: bool = False) -> Iterator[None]:
    try:
        yield
    except PoolTimeoutError as error:
        raise DatabaseError("database.busy") from error
    except DBAPIError as error:
        cause: Any = error.orig
        # The low byte of SQLite's code is the kind of fault.
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF or getattr(cause, "sqlstate", None)
        if writes and code in _READ_ONLY:
            raise ReadOnlyError("database.read_only") from error
        if code in _FULL:
            raise DiskFullError("database.full") from error
        if code in _BUSY:
            raise DatabaseError("database.busy") from error
        raise DatabaseError("database.failed", detail=str(cause).partition("\n")[0].rstrip(".")) from error
