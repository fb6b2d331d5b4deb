"""Answers as JSON, the same from the service and the command line."""

import numpy as np
import orjson


def to_json(answer: object, *, indent: bool = False) -> bytes:
    """Arrays become lists, and NaN becomes null."""
    options = orjson.OPT_SERIALIZE_NUMPY | (orjson.OPT_INDENT_2 if indent else 0)
    # orjson hands over the arrays that are not contiguous.
    return orjson.dumps(answer, default=np.ndarray.tolist, option=options)
