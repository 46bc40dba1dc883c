"""Drives headless Chromium through its DevTools protocol, over a pair of pipes."""

import json
import os
import subprocess
import tempfile
import time

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe"]
KEY_CODES = {"Tab": 9, "Enter": 13, " ": 32, "End": 35, "Home": 36, "ArrowRight": 39}


class Chromium:
    def __init__(self, program):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = FLAGS + [f"--user-data-dir={self.profile.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # It will not start as root with its sandbox.
        # It reads descriptor 3 and writes descriptor 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", program, *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread = b""
        self.sent = 0
        self.events = []
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self.process.communicate()  # It exits when its pipe closes.
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            if not more:
                raise RuntimeError("Chromium exited")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.sent += 1
        message = {"id": self.sent, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.sent:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def seen(self, method):
        """The events of one kind since the page was opened."""
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width=1000, phone=False, scheme="light", motion="no-preference"):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=phone)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme},
                                                          {"name": "prefers-reduced-motion", "value": motion}])
        self.events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["result"]["description"])
        return reply["result"].get("value")

    def wait_for(self, script):
        deadline = time.monotonic() + 60
        while not self.evaluate(script):
            if time.monotonic() > deadline:
                raise TimeoutError(script)
            time.sleep(0.05)

    def mouse(self, action, selector, across=0.5):
        """Presses, moves or releases the mouse, at some share of the way across an element."""
        box = self.evaluate(f"""{{
            const target = document.querySelector("{selector}");
            target.scrollIntoView({{block: "nearest"}});
            target.getBoundingClientRect().toJSON();
        }}""")
        self.call("Input.dispatchMouseEvent", type=f"mouse{action}", button="left", clickCount=1,
                  x=box["x"] + across * box["width"], y=box["y"] + box["height"] / 2)

    def click(self, selector):
        self.mouse("Pressed", selector)
        self.mouse("Released", selector)

    def press(self, *keys):
        for key in keys:
            named = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
            self.call("Input.dispatchKeyEvent", type="keyDown", text={"Enter": "\r", " ": " "}.get(key, ""), **named)
            self.call("Input.dispatchKeyEvent", type="keyUp", **named)
