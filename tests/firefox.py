"""Drives Firefox over WebDriver BiDi. Playwright can drive only a build of its own."""

import json
import subprocess
import time
from contextlib import contextmanager

from driving import free_port
from websockets.sync.client import connect

PATIENCE_SECONDS = 90


class Page:
    def __init__(self, socket):
        self.socket, self.calls = socket, 0
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", context=self.context, viewport={"width": 1366, "height": 850})

    def call(self, method, **params):
        self.calls += 1
        self.socket.send(json.dumps({"id": self.calls, "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(PATIENCE_SECONDS))).get("id") != self.calls:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def go_to(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def until(self, expression):
        """Its first value that is not false."""
        script = {"expression": f"JSON.stringify(({expression}) || null)", "target": {"context": self.context}}
        for _ in range(5 * PATIENCE_SECONDS):
            answer = self.call("script.evaluate", awaitPromise=False, **script)
            assert answer["type"] == "success", answer
            if (value := json.loads(answer["result"]["value"])) is not None:
                return value
            time.sleep(0.2)
        raise TimeoutError(expression)

    def click(self, x, y):
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self.call("input.performActions", context=self.context, actions=[mouse])


@contextmanager
def firefox(program, profile):
    port = free_port()
    command = [program, "--headless", "--no-remote", "--profile", str(profile), "--remote-debugging-port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("WebDriver BiDi listening" in line for line in process.stderr), "Firefox stopped"
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                yield Page(socket)
        finally:
            process.kill()
