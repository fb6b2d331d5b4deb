"""Routes skip FastAPI's check of their answers, so the tests make it."""

from functools import cache

import jsonschema_rs
import orjson
from pydantic import TypeAdapter


@cache
def _validator(result_type):
    return jsonschema_rs.validator_for(TypeAdapter(result_type).json_schema(mode="serialization"))


def check_against(result_type, text):
    _validator(result_type).validate(orjson.loads(text))
