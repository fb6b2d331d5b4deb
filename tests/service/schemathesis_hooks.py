"""Made-up names of models only ever get 404, so most of Schemathesis's requests are turned to one that exists."""

from itertools import count

import schemathesis

_calls = count()
_JOBS = ("/forecast", "/classify", "/plan", "/monitor", "/scheme", "/weather", "/views/")


@schemathesis.hook
def before_call(context, case, kwargs):
    if (call := next(_calls)) % 5 == 0:
        return
    path = case.operation.path
    if path.startswith("/models/"):
        _turn(case.path_parameters, "name")
    if case.query and "model" in case.query:
        _turn(case.query, "model")
    if case.path_parameters and "number" in case.path_parameters:
        case.path_parameters["number"] = 1 + call % 2
    if path.startswith(_JOBS) and isinstance(case.body, dict):
        _turn(case.body, "model")


def _turn(values, name):
    if not str(values.get(name)).startswith("demo"):
        values[name] = "demo-daily" if name == "model" else "demo"
