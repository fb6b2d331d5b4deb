"""Just enough WebDriver BiDi to drive the Firefox that Debian ships, which Playwright cannot."""

import itertools
import json
import re
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

PATIENCE = 60


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": (number := next(self._ids)), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            if message["params"].get("level") == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def evaluate(self, script):
        answer = self.send("script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"]

    def find(self, selector):
        """Once it is there, and the page has finished its work."""
        script = f"document.querySelector('#status[hidden]') && document.querySelector({json.dumps(selector)})"
        return {"sharedId": eventually(lambda: self.evaluate(script).get("sharedId"))}

    def text(self, selector):
        self.find(selector)
        return " ".join(self.evaluate(f"document.querySelector({json.dumps(selector)}).textContent")["value"].split())

    def click(self, selector):
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": self.find(selector)}}
        self.evaluate(f"document.querySelector({json.dumps(selector)}).scrollIntoView({{block: 'center'}})")
        self._act("pointer", [move, *({"type": each, "button": 0} for each in ("pointerDown", "pointerUp"))])

    def type(self, selector, text):
        self.click(selector)
        self._act("key", [{"type": each, "value": letter} for letter in text for each in ("keyDown", "keyUp")])

    def _act(self, kind, actions):
        self.send("input.performActions", context=self.tab, actions=[{"type": kind, "id": kind, "actions": actions}])


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it never came"
        time.sleep(0.05)
    return found


@contextmanager
def running(program, folder):
    """With its profile and its downloads in `folder`."""
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(folder), "intl.accept_languages": "en"}
    # Without a screen the window has no focus, and so a box would not report that it was left.
    settings |= {"browser.download.alwaysOpenPanel": False, "focusmanager.testmode": True}
    settings["network.dns.disabled"] = True  # so that it calls no host of its own
    (profile := folder / "profile").mkdir()
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in settings.items()))
    command = [
        program,
        "--headless",
        "--no-remote",
        "--profile",
        profile,
        "--remote-debugging-port",
        "0",
        "about:blank",
    ]
    with (
        (log := folder / "firefox.log").open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as process,
    ):
        try:
            address = eventually(lambda: re.search(r"BiDi listening on (ws://\S+)\n", log.read_text()))[1]
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
