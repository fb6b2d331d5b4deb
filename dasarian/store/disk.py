"""Writes that survive a power cut, advisory locks, and telling cheaply that nothing has been written."""

import os
import sys
import time
from pathlib import Path

ABSENT = ()
_SECOND, _CLOCK_TICK = 10**9, 2 * 10**7  # ns


def write_durably(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def try_lock(descriptor: int, *, shared: bool) -> bool:
    """False when another holder is in the way. Windows needs no lock: it refuses to move a folder with open files."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except OSError as error:  # Some network file systems have no locks at all.
            return not isinstance(error, BlockingIOError)
    return True


def change_stamp(path: str) -> tuple[int, ...] | None:
    """What any write to a file, or to a folder's entries, changes. None where the next write might not change it."""
    try:
        status = os.stat(path)  # noqa: PTH116 - every request asks, and Path.stat is slower
    except FileNotFoundError:
        return ABSENT
    # A second write within one tick of the file system's clock would leave the same time. Some count in seconds.
    tick = _CLOCK_TICK if status.st_mtime_ns % _SECOND else 2 * _SECOND
    if abs(time.time_ns() - status.st_mtime_ns) < tick:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
