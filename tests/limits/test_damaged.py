"""Damaged input is read or refused, and never crashes. `parsers.py` searches for longer."""

from contextlib import suppress

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dasarian.core.errors import DasarianError
from tests.limits.bodies import BODIES, DAMAGED
from tests.limits.parsers import PARSERS


@pytest.mark.parametrize("name", PARSERS)
def test_the_undamaged_samples_are_read(name):
    parse, samples, _ = PARSERS[name]
    assert any(list(map(parse, samples)))


@pytest.mark.parametrize("name", PARSERS)
@given(data=st.data())
def test_a_parser_raises_only_our_errors(name, data):
    parse, _, damaged = PARSERS[name]
    with suppress(DasarianError):
        parse(data.draw(damaged))


def test_the_undamaged_bodies_are_answered_within_the_schema(writer):
    schema = schemathesis.openapi.from_dict(writer.get("/openapi.json").json())
    for path, body in BODIES:
        answer = writer.post(path, json=body)
        assert answer.status_code == 200, answer.text
        if "format=" not in path:
            schema.find_operation_by_path("POST", path).validate_response(_as_case_response(answer))


def _as_case_response(answer):
    headers = {"content-type": [answer.headers["content-type"]]}
    request = requests.Request("POST", str(answer.url)).prepare()
    return schemathesis.Response(answer.status_code, headers, answer.content, request, 0, False)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(DAMAGED)
def test_a_damaged_body_gets_no_500(writer, request_):
    path, body = request_
    assert writer.post(path, json=body).status_code < 500
