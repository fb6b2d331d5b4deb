"""What a newcomer gets from "Try it out" in /docs."""

from dasarian.store.versions import Store
from training.demo import store_signals


def examples_of(operation):
    content = operation.get("requestBody", {}).get("content", {}).get("application/json")
    if content is None:
        return [] if "requestBody" in operation else [None]  # an upload needs the reader's own file
    return [each["value"] for each in content["examples"].values()]


def example_of(parameter):
    if parameter["name"] == "number":
        return 1
    named = [each["value"] for each in parameter.get("examples", {}).values()]
    return (named or parameter["schema"]["examples"])[0]


def test_every_example_works_on_the_demo(writer, tmp_path):
    store_signals(Store(tmp_path / "store"))
    paths = writer.get("/openapi.json").json()["paths"]
    operations = [(path, *each) for path in paths for each in paths[path].items() if path != "/page/{name}"]
    # Batches and issues are made before they are asked for by their number.
    for path, method, operation in sorted(operations, key=lambda each: "{number}" in each[0]):
        required = (each for each in operation.get("parameters", ()) if each["required"])
        values = {each["name"]: example_of(each) for each in required}
        query = {name: value for name, value in values.items() if f"{{{name}}}" not in path}
        for body in examples_of(operation):
            answer = writer.request(method, path.format(**values), params=query, json=body)
            assert answer.status_code == 200, (method, path, body, answer.text)
