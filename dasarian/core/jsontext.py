"""Results as JSON, the same from the library, the service and the command line."""

from functools import partial
from typing import Any

import numpy as np
import orjson

from dasarian.core.wording import PLAIN, Wording


def to_json(result: object, t: Wording = PLAIN, *, indent: bool = False) -> bytes:
    """Arrays become lists, NaN becomes null, and messages are worded by `t`."""
    options = orjson.OPT_SERIALIZE_NUMPY | (orjson.OPT_INDENT_2 if indent else 0)
    if t is not PLAIN:
        options |= orjson.OPT_PASSTHROUGH_SUBCLASS
    return orjson.dumps(result, default=partial(_translated, t), option=options)


def _translated(t: Wording, value: Any) -> object:
    """orjson hands over the arrays that are not contiguous, and on request the subclasses of its own types."""
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, str):
        return t.say(value)
    return dict(value) if isinstance(value, dict) else list(value)
