"""The API's own page, /docs."""

import re

from tests.report.stations import station_csv

_TRIED = re.compile(r"/(metrics|models|views|read)")


def test_try_it_out_works_as_offered(browser, address):
    with browser.new_context() as context:
        page = context.new_page()
        # Colouring a long answer takes the page many seconds, so it is given only the status.
        page.route(_TRIED, lambda route: route.fulfill(status=route.fetch().status, body="{}"))
        page.goto(f"{address}docs")
        for method, path in (
            ("get", "/metrics"),
            ("get", "/models/{name}"),
            ("get", "/views/model"),
            ("post", "/read"),
        ):
            block = page.locator(f'.opblock-{method}:has([data-path="{path}"])')
            block.locator(".opblock-summary-control").click()
            block.locator(".try-out__btn").click()
            if method == "post":
                files = block.locator('tr[data-property-name="files"] input[type=file]')
                files.set_input_files({"name": "farm.csv", "mimeType": "text/csv", "buffer": station_csv().encode()})
            with page.expect_response(_TRIED) as answered:
                block.locator(".execute").click()
            assert answered.value.status == 200, path
