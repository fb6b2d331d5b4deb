"""A job's route is an ordinary FastAPI route."""

import pytest
from fastapi import APIRouter, Depends, HTTPException
from fastapi.testclient import TestClient

from dasarian.jobs.forecast.job import JOB
from service.app import create_app
from service.bodies import Route
from service.job_route import add_job
from service.settings import Settings


@pytest.mark.parametrize("query", ["", "?format=csv"])
def test_a_dependency_is_never_skipped(store, query):
    def refuse():
        raise HTTPException(403)

    router = APIRouter(route_class=Route, dependencies=[Depends(refuse)], strict_content_type=False)
    add_job(router, "/guarded", JOB, busy=True)
    app = create_app(Settings(artifacts=store))
    app.include_router(router)
    assert TestClient(app).post(f"/guarded{query}", json={"model": "demo"}).status_code == 403


def test_a_body_is_json_whatever_its_type_says(client):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert client.post("/forecast", content='{"model": "demo"}', headers=headers).status_code == 200


def test_a_problem_has_a_code_and_speaks_the_language_asked_for(client):
    problem = client.post("/forecast?lang=id", json={"model": "demo", "horizon": 0}).json()
    assert (problem["code"], problem["field"]) == ("request.at_least", "horizon")
    assert problem["cure"] == "Gunakan 1 atau lebih."
