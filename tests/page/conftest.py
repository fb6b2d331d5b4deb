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
TABS = {
    "season": ("now", "network"),
    "next": ("year", "onset", "hours"),
    "plant": ("crops", "scheme"),
    "trust": ("models", "issued", "signals"),
    "data": ("start", "batches"),
}


@contextmanager
def serving(**settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = create_app(Settings(request_log=False, listens_on="127.0.0.1", **settings))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, loop="asyncio"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, _BROWSERS)), None)):
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser


@pytest.fixture(scope="module")
def own_store(store, tmp_path_factory):
    """A copy that the tests of one file may write to."""
    return shutil.copytree(store, tmp_path_factory.mktemp("page") / "store")


@pytest.fixture(scope="module")
def address(own_store):
    with serving(artifacts=own_store) as address:
        yield address


class Visit:
    """One reader at the page, who agrees to whatever it asks. An action returns once the page has finished."""

    def __init__(self, page, address):
        self.page, self.address, self.errors, self.foreign, self.refusals = page, address, [], [], []
        self.asked, self.agrees = [], True
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._logged)
        page.on("dialog", self._answer)
        page.on("request", lambda request: address in request.url or self.foreign.append(request.url))

    def _logged(self, message):
        # The browser itself logs every answer of 400 and over.
        if message.text.startswith("Failed to load resource"):
            self.refusals.append(message.location["url"])
        elif message.type in ("error", "warning"):
            self.errors.append(message.text)

    def _answer(self, dialog):
        self.asked.append(dialog.message or dialog.type)
        dialog.accept() if self.agrees else dialog.dismiss()

    def arrive(self, place=""):
        self.page.goto(self.address + place)
        return self.loaded()

    def loaded(self):
        self.page.wait_for_selector("#tabs a", state="attached")
        return self.settle()

    def settle(self):
        self.page.wait_for_selector("#status", state="hidden")
        return self

    def open(self, view):
        if not self.page.query_selector(f"#to-{view}"):
            tab = next(tab for tab, views in TABS.items() if view in views)
            self.page.click(f"#tab-{tab}")
            self.page.wait_for_selector(f"#to-{view}")
        self.settle().page.click(f"#to-{view}")
        self.page.wait_for_selector(f"#to-{view}[aria-current]")
        return self.settle()

    def choose(self, control, value):
        self.page.select_option(f"#{control}", value)
        return self.settle()

    def click(self, selector):
        self.page.click(selector)
        return self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self.settle()

    def unfold(self, part):
        if self.page.get_attribute(f"#{part}", "open") is None:
            self.page.click(f"#{part} > summary")
        return self

    def enter(self, control, text):
        self.page.fill(f"#{control}", text)
        self.page.locator(f"#{control}").blur()
        return self.settle()

    def observe(self, text):
        self.unfold("recent").page.fill("#typed", text)
        return self.click("#use-typed")

    def upload(self, files, picker="#files"):
        """`files` are texts by name."""
        held = [{"name": name, "mimeType": "text/csv", "buffer": text.encode()} for name, text in files.items()]
        self.page.set_input_files(picker, held)
        return self.settle()

    def drop(self, name, text, on="body"):
        """Returns once the page has begun to read it."""
        script = "([name, text]) => { const t = new DataTransfer(); t.items.add(new File([text], name)); return t; }"
        with self.page.expect_request("**/read**"):
            self.page.dispatch_event(on, "drop", {"dataTransfer": self.page.evaluate_handle(script, [name, text])})
        return self

    def download(self, kind):
        with self.page.expect_download() as arrived:
            self.page.click(f"#download-{kind}")
        self.settle()
        return arrived.value

    def saved(self, kind):
        return self.download(kind).path().read_text(encoding="utf-8")

    def text(self, selector="#view"):
        return " ".join(self.page.text_content(selector).split())

    def row(self, name, within="#view"):
        """The cells of the first row that begins with `name`."""
        rows = self.page.eval_on_selector_all(
            f"{within} tr", "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        )
        return next(cells[1:] for cells in rows if " ".join(cells[0].split()) == name)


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
