"""Joblib files that hold only plain values and numeric arrays.

The reader never hands a pickle a real class or function. The three names that joblib writes for an array are
answered by inert stand-ins, and the array is then built here from its bytes.
"""

import io
import math
import pickle
import re
import sys
from contextvars import ContextVar
from typing import Any

import numpy as np

from dasarian.core.errors import ArtifactError

_NUMERIC = re.compile(r"b1|[iu][1248]|f[248]")
_SCALARS = (str, int, float, bool, type(None))


def to_bytes(content: object) -> bytes:
    import joblib

    buffer = io.BytesIO()
    joblib.dump(_plain(content), buffer, protocol=4)
    return buffer.getvalue()


def _plain(value: object) -> object:
    """A copy in which nothing is shared but strings, so that equal contents give equal bytes."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str):
        return sys.intern(str(value))
    if type(value) in _SCALARS:
        return value
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray) and _NUMERIC.fullmatch(value.dtype.str[1:]):
        # An array from another process has a dtype object of its own, which the view replaces with the shared one.
        return np.array(value, order="C").view(value.dtype.str)
    raise TypeError(f"A shard holds plain values and numeric arrays, not {type(value).__name__}.")


def from_bytes(data: bytes) -> Any:
    try:
        return _with_arrays([_PlainUnpickler(io.BytesIO(data)).load()], set())[0]
    except ArtifactError:
        raise
    except Exception:  # A doctored pickle can fail in any way.
        raise ArtifactError("store.malformed") from None


class _DType:
    def __init__(self, code: str, *flags: object) -> None:
        if not _NUMERIC.fullmatch(code):
            raise ArtifactError("store.not_plain", what=f"dtype {code!r}")
        self._code = code

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = np.dtype({"<": "<", ">": ">", "|": "|"}[state[1]] + self._code)


class _Array:
    """Its bytes lie between the pickle's opcodes, straight after its state."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        dtype, file = state["dtype"].dtype, _reading.get()
        file.read(file.read(1)[0])  # padding
        data = file.read(math.prod(map(int, state["shape"])) * dtype.itemsize)
        self.values = np.frombuffer(data, dtype).reshape(state["shape"], order=state["order"])


_STAND_INS = {
    ("numpy", "dtype"): _DType,
    ("numpy", "ndarray"): None,
    ("joblib.numpy_pickle", "NumpyArrayWrapper"): _Array,
}
_reading: ContextVar[io.BytesIO] = ContextVar("reading")


class _PlainUnpickler(pickle.Unpickler):
    """It reads ahead only in a file that has `peek`, and joblib ends a frame before each array."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._file = file

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _STAND_INS:
            raise ArtifactError("store.not_plain", what=f"{module}.{name}")
        return _STAND_INS[module, name]

    def load(self) -> Any:
        token = _reading.set(self._file)
        try:
            return super().load()
        finally:
            _reading.reset(token)


def _with_arrays(content: Any, seen: set[int]) -> Any:
    """A dict or a list, with each stand-in inside it replaced by its array."""
    seen.add(id(content))
    for key, item in content.items() if type(content) is dict else enumerate(content):
        if (kind := type(item)) is _Array:
            content[key] = item.values
        elif (kind is dict or kind is list) and id(item) not in seen:
            _with_arrays(item, seen)
    return content
