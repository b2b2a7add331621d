"""Firefox, driven by WebDriver BiDi. Playwright drives only its own build of it.

The methods have the names of Playwright's, so that one test serves both browsers.
"""

import base64
import json
import re
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

PREFERENCES = {
    "network.dns.disabled": True,
    "layout.css.prefers-color-scheme.content-override": 0,  # dark
}


@contextmanager
def firefox_tab(program, profile):
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._ids = count(1)
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def goto(self, url):
        self._browse("navigate", url=url, wait="complete")

    def reload(self):
        self._browse("reload", wait="complete")

    def set_viewport_size(self, size):
        self._browse("setViewport", viewport=size)

    def screenshot(self):
        return base64.b64decode(self._browse("captureScreenshot")["data"])

    def pdf(self):
        return base64.b64decode(self._browse("print", page={"width": 21, "height": 29.7})["data"])

    def evaluate(self, function, argument=None):
        call = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        reply = self._send(
            "script.evaluate", expression=call, target={"context": self._context}, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def _browse(self, command, **parameters):
        return self._send(f"browsingContext.{command}", context=self._context, **parameters)

    def _send(self, method, **parameters):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": parameters}))
        reply = json.loads(self._socket.recv(timeout=120))
        assert reply["type"] == "success", reply
        return reply["result"]
