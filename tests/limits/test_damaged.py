"""Damaged input is read or refused, and never crashes. `parsers.py` searches for longer."""

import re
from contextlib import suppress

import jsonschema_rs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dasarian.core.errors import DasarianError, InputError
from tests.limits.bodies import BODIES, DAMAGED
from tests.limits.parsers import GUIDANCE, PARSERS, guidance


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


@pytest.mark.parametrize(("sound", "odd"), [("\t-3\t", "\t-1e999\t"), ("\n2\t", "\nnan\t"), ("\t5\t", "\tinf\t")])
def test_a_cpt_grid_holds_finite_numbers(sound, odd):
    with pytest.raises(InputError) as refusal:
        guidance(GUIDANCE[1].replace(sound, odd))
    assert refusal.value.code == "centres.cpt_block"


def test_the_undamaged_bodies_are_answered_within_the_schema(writer):
    described = writer.get("/openapi.json").json()
    for path, body in BODIES:
        answer = writer.post(path, json=body)
        assert answer.status_code == 200, answer.text
        route = described["paths"][re.sub(r"demo[-\w]*", "{name}", path.partition("?")[0])]["post"]
        schema = route["responses"]["200"]["content"][kind := answer.headers["content-type"].partition(";")[0]][
            "schema"
        ]
        if kind.endswith("json"):
            jsonschema_rs.validate(schema | {"components": described["components"]}, answer.json())


@pytest.mark.parametrize("path", ["/classify", "/monitor"])
@pytest.mark.parametrize("years", [[2**63, 2025], [1991, 2201], [2020, 1991]])
def test_the_years_of_a_normal_are_checked(client, path, years):
    answer = client.post(path, json={"model": "demo", "normal_years": years})
    assert (answer.status_code, answer.json()["field"]) == (422, "normal_years")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(DAMAGED)
def test_a_damaged_body_gets_no_500(writer, request_):
    path, body = request_
    assert writer.post(path, json=body).status_code < 500
