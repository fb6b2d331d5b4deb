"""Pinning, rolling back and pruning a model's versions."""

import shutil
import time
from contextlib import ExitStack, suppress

from dasarian.core.errors import ArtifactError, InputError
from dasarian.store.artifact import MANIFEST
from dasarian.store.disk import try_lock
from dasarian.store.versions import PIN, SCRATCH, Store

ABANDONED_SECONDS = 3600  # a run writes to its scratch folder far more often than this


def pin(store: Store, name: str, number: int | None) -> None:
    """Makes this version answer, whatever is published later. None returns to the newest."""
    store.require(name, number)
    marker = store.root / name / f"{PIN}v{number}"
    if number is not None:
        store.open(name, number).verify()
        marker.touch()
    for other in set(marker.parent.glob(f"{PIN}*")) - {marker}:
        other.unlink(missing_ok=True)


def roll_back(store: Store, name: str) -> int:
    """Pins the whole version before the one in use, and returns its number."""
    whole = (number for number in store.require(name) if _is_whole(store, name, number))
    next(whole, None)
    if (earlier := next(whole, None)) is None:
        raise InputError("store.no_earlier", name=name)
    pin(store, name, earlier)
    return earlier


def prune(store: Store, name: str, keep: int) -> list[int]:
    """Deletes what is older than the newest `keep` whole versions, and what killed runs left. Returns their numbers.

    It spares the pinned version, the one in use, and any that a running process has open.
    """
    if keep < 1:
        raise InputError("store.keep_one", "prune")
    in_use = next((number for number in store.require(name) if _is_whole(store, name, number)), None)
    spared, removed, kept = {in_use, store.pinned(name)}, [], 0
    for number in store.numbers(name):
        if kept < keep:
            kept += number == in_use or _is_whole(store, name, number)
        elif number not in spared and _remove(store, name, number):
            removed.append(number)
    for scratch in (store.root / name).glob(f"{SCRATCH}*"):
        with suppress(FileNotFoundError):  # a run has just published it
            if time.time() - scratch.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(scratch)
    return removed


def _is_whole(store: Store, name: str, number: int) -> bool:
    try:
        store.open(name, number).verify()
    except ArtifactError:
        return False
    return True


def _remove(store: Store, name: str, number: int) -> bool:
    folder, scratch = store.folder(name, number), store.scratch(name)
    with ExitStack() as stack, suppress(FileNotFoundError):
        # Read-write, which NFS needs for an exclusive lock.
        if not try_lock(stack.enter_context((folder / MANIFEST).open("r+b")).fileno(), shared=False):
            return False
    # Renamed first, so that no reader meets half a version.
    folder.rename(scratch)
    shutil.rmtree(scratch)
    return True
