"""The real page in headless Chromium, against the service on a loopback port."""

import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn

from service.app import create_app
from service.settings import Settings

_BROWSERS = ("chromium", "chromium-browser")


@contextmanager
def serving(**settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = create_app(Settings(request_log=False, **settings))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, loop="asyncio"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, _BROWSERS)), None)):
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def address(browser, store):
    with serving(artifacts=store) as address:
        yield address


class Visit:
    """One reader at the page. Each action returns once the page has finished its work."""

    def __init__(self, page, address):
        self.page, self.address, self.errors, self.foreign, self.refusals = page, address, [], [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._logged)
        page.on("request", lambda request: address in request.url or self.foreign.append(request.url))

    def _logged(self, message):
        # The browser itself logs every answer of 400 and over.
        if message.text.startswith("Failed to load resource"):
            self.refusals.append(message.text)
        elif message.type in ("error", "warning"):
            self.errors.append(message.text)

    def arrive(self):
        self.page.goto(self.address)
        self.page.wait_for_selector("nav a[aria-current]")
        return self.settle()

    def settle(self):
        self.page.wait_for_selector("#status", state="hidden")
        return self

    def open(self, view):
        self.page.click(f'nav a[href="#{view}"]')
        self.page.wait_for_selector(f'nav a[href="#{view}"][aria-current]')
        return self.settle()

    def choose(self, control, value):
        self.page.select_option(f"#{control}", value)
        return self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self.settle()

    def upload(self, name, text):
        self.page.set_input_files("#files", {"name": name, "mimeType": "text/csv", "buffer": text.encode()})
        return self.settle()

    def download(self, kind):
        with self.page.expect_download() as arrived:
            self.page.click(f"#download-{kind}")
        return arrived.value

    def text(self, selector="#view"):
        return " ".join(self.page.text_content(selector).split())


@pytest.fixture
def visit(browser, address):
    """Fails the test on a script error, a request to another host, or a refusal that the test did not expect."""
    visits = []

    def begin(at=address, *, refusals=0, **context):
        visits.append((Visit(browser.new_context(**{"locale": "en-GB"} | context).new_page(), at), refusals))
        return visits[-1][0]

    yield begin
    for each, refusals in visits:
        each.page.context.close()
        assert (each.errors, each.foreign) == ([], [])
        assert len(each.refusals) == refusals, each.refusals
