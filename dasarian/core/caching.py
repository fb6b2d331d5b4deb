"""Caches for functions that give arrays."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np

from dasarian.core.arrays import read_only

Function = TypeVar("Function", bound=Callable[..., Any])
_MOST_BY_IDENTITY = 128


def cached_arrays(function: Function) -> Function:
    """Remembers the latest results. Their arrays are read-only, so no caller can change what the next one gets."""
    return cast("Function", lru_cache(maxsize=256)(wraps(function)(lambda *given: _frozen(function(*given)))))


def cached_with_owner(function: Function) -> Function:
    """Remembers the latest result for each first argument, for as long as that object lives."""
    latest: WeakKeyDictionary[object, tuple[object, Any]] = WeakKeyDictionary()

    @wraps(function)
    def cached(owner: object, *given: object) -> Any:
        if (known := latest.get(owner)) is None or known[0] != given:
            known = latest[owner] = given, _frozen(function(owner, *given))
        return known[1]

    return cast("Function", cached)


def cached_by_identity(function: Function) -> Function:
    """For arguments that cannot be hashed but are the same objects each time, as a stored fit's arrays are."""
    latest: dict[tuple[int, ...], tuple[object, Any]] = {}

    @wraps(function)
    def cached(*given: object) -> Any:
        if (known := latest.get(key := tuple(map(id, given)))) is None:
            if len(latest) >= _MOST_BY_IDENTITY:
                latest.clear()
            # Holding the arguments keeps their identities from passing to other objects.
            known = latest[key] = given, _frozen(function(*given))
        return known[1]

    return cast("Function", cached)


def _frozen(result: Any) -> Any:
    if isinstance(result, np.ndarray):
        read_only(result)
    elif isinstance(result, tuple) or is_dataclass(result):
        for each in result if isinstance(result, tuple) else vars(result).values():
            _frozen(each)
    return result
