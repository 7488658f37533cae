"""WebKit and Firefox as Debian builds them. Playwright drives only builds of its own."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count

import httpx
import pytest
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

# Generous, since a busy machine is no fault of the page's.
PATIENCE = 120
# The browser or its driver has stopped answering, as against the page going wrong.
SILENCE = (httpx.TransportError, TimeoutError, WebSocketException)
WIDTH, HEIGHT = 390, 844
# With no names to look up, Firefox calls nobody.
_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}


def eventually(get, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := get()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return found


@contextmanager
def _running(command, folder, **environment):
    """Yields a function that reads what the program has printed."""
    if not shutil.which(command[0]):
        pytest.fail(f"{command[0]} is missing. Install firefox-esr, webkit2gtk-driver and xvfb.")
    log = folder / f"{command[0]}.log"
    own = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            stdout=output,
            stderr=output,
            env=own | {"HOME": str(folder)} | environment,
            start_new_session=True,
        )

    def printed():
        assert process.poll() is None, f"{command[0]} ended: {log.read_text()}"
        return log.read_text()

    try:
        yield printed
    finally:
        # Asked first, so that the X server takes its lock file away.
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(5)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _mouse(steps):
    return [{"type": "pointer", "id": "mouse", "actions": steps}]


class WebKit:
    """By WebDriver, over HTTP."""

    def __init__(self, client):
        self.client, self.session = client, ""
        self.session = f"/{self.send('', capabilities={})['sessionId']}"
        self.send("/window/rect", width=WIDTH, height=HEIGHT)

    def send(self, path, **body):
        reply = self.client.post(f"/session{self.session}{path}", json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def go(self, address):
        self.send("/url", url=address)

    def evaluate(self, expression):
        return self.send("/execute/sync", script=f"return {expression}", args=[])

    def point(self, steps):
        self.send("/actions", actions=_mouse(steps))


@contextmanager
def webkit(folder):
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with _running(screen, folder) as printed:
        display = eventually(lambda: re.search(r"(?m)^(\d+)\n", printed()), "a display")[1]
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        plain = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1", "GDK_BACKEND": "x11"}
        driver = ["WebKitWebDriver", f"--port={port}"]
        with (
            _running(driver, folder, DISPLAY=f":{display}", **plain) as driver_printed,
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False
            ) as client,
        ):

            def listening():
                driver_printed()
                with suppress(httpx.TransportError):
                    return client.get("/status").is_success

            eventually(listening, "WebKit's driver")
            yield WebKit(client)


class Firefox:
    """By WebDriver BiDi, which it speaks without a driver."""

    def __init__(self, line):
        self.line, self.numbers = line, count(1)
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        size = {"width": WIDTH, "height": HEIGHT}
        self.send("browsingContext.setViewport", context=self.tab, viewport=size)

    def send(self, method, **params):
        number = next(self.numbers)
        self.line.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.line.recv(PATIENCE))).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def go(self, address):
        self.send("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def evaluate(self, expression):
        expression, target = f"JSON.stringify(({expression}) ?? null)", {"context": self.tab}
        reply = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def point(self, steps):
        self.send("input.performActions", context=self.tab, actions=_mouse(steps))


@contextmanager
def firefox(folder):
    (profile := folder / "profile").mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    program = "firefox-esr" if shutil.which("firefox-esr") else "firefox"
    flags = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
    with _running([program, *flags], folder) as printed:
        found = eventually(lambda: re.search(r"listening on (ws://\S+)\n", printed()), "Firefox")
        with connect(
            f"{found[1]}/session",
            proxy=None,
            open_timeout=PATIENCE,
            ping_interval=None,
            max_size=None,
        ) as line:
            yield Firefox(line)
