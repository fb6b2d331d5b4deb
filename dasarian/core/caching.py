"""A cache for functions that give arrays."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

from dasarian.core.arrays import read_only

Function = TypeVar("Function", bound=Callable[..., Any])


def cached_arrays(function: Function) -> Function:
    """Remembers the latest results. Their arrays are read-only, so no caller can change what the next one gets."""
    return cast("Function", lru_cache(maxsize=256)(wraps(function)(lambda *given: _frozen(function(*given)))))


def _frozen(result: Any) -> Any:
    if isinstance(result, np.ndarray):
        read_only(result)
    elif isinstance(result, tuple) or is_dataclass(result):
        for each in result if isinstance(result, tuple) else vars(result).values():
            _frozen(each)
    return result
