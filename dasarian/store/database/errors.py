"""The ways in which the database can fail. After any of them, nothing of the write has been kept."""

from dasarian.core.errors import DasarianError


class DatabaseError(DasarianError):
    """It cannot be reached, is busy or damaged, or has a schema of a later release."""


class ReadOnlyError(DatabaseError):
    """It can be read and not written."""


class DiskFullError(DatabaseError):
    """Its disk has no room."""
