"""Joblib files that hold only plain values and numeric arrays.

The reader never hands a pickle a real class or function. The three names that joblib writes for an array are
answered by inert stand-ins, and the array is then built here from its bytes.
"""

import io
import math
import pickle
import re
import sys
from typing import Any, ClassVar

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
        return _PlainUnpickler(io.BytesIO(data)).load()
    except ArtifactError:
        raise
    except Exception:  # A doctored pickle can fail in any way.
        raise ArtifactError("store.malformed") from None


class _DType:
    def __init__(self, code: str, *flags: object) -> None:
        if not _NUMERIC.fullmatch(code):
            raise ArtifactError("store.not_plain", what=f"dtype {code!r}")
        self.code, self.byte_order = code, "="


class _Array:
    pass


_STAND_INS = {
    ("numpy", "dtype"): _DType,
    ("numpy", "ndarray"): None,
    ("joblib.numpy_pickle", "NumpyArrayWrapper"): _Array,
}


class _PlainUnpickler(pickle._Unpickler):
    """The Python unpickler, as in joblib, because array bytes lie between the pickle's opcodes."""

    dispatch: ClassVar[dict[int, Any]] = pickle._Unpickler.dispatch.copy()
    stack: list[Any]

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._file = file

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _STAND_INS:
            raise ArtifactError("store.not_plain", what=f"{module}.{name}")
        return _STAND_INS[module, name]

    def _build(self) -> None:
        state, target = self.stack.pop(), self.stack[-1]
        if type(target) is _DType:
            target.byte_order = {"<": "<", ">": ">", "|": "|"}[state[1]]
        elif type(target) is _Array and type(state["dtype"]) is _DType:
            dtype = np.dtype(state["dtype"].byte_order + state["dtype"].code)
            padding = self._file.read(1)[0]
            self._file.read(padding)
            data = self._file.read(math.prod(map(int, state["shape"])) * dtype.itemsize)
            self.stack[-1] = np.frombuffer(data, dtype).reshape(state["shape"], order=state["order"])
        else:
            raise ArtifactError("store.malformed")

    dispatch[pickle.BUILD[0]] = _build
