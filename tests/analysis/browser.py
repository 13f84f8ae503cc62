"""Drives a headless Chromium through its DevTools pipe, which needs no driver and opens no port."""

import base64
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--hide-scrollbars", "--remote-debugging-pipe"]
SHIFT = 8
CONTROL = 2


class Browser:
    def __init__(self, width: int = 1120, height: int = 900, scale: float = 1) -> None:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        if program is None:
            raise FileNotFoundError("chromium is not on PATH")
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.folder.name}", *["--no-sandbox"] * (os.geteuid() == 0)]
        # Chromium reads descriptor 3 and writes 4. It puts a socket in TMPDIR, whose path must be short.
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", program, *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
                                        env={**os.environ, "HOME": self.folder.name, "TMPDIR": "/tmp"})
        self.unread = b""
        self.events: list[Any] = []
        self.calls = 0
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(width, height, scale)

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()
        self.folder.cleanup()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            chunk = self.process.stdout.read(1 << 20)
            if not chunk:
                raise EOFError("Chromium has ended")
            self.unread += chunk
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        assert self.process.stdin
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            pass
        if "error" in message or "exceptionDetails" in message["result"]:
            raise RuntimeError(f"{method}: {message}")
        return message["result"]

    def resize(self, width: int, height: int, scale: float = 1) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=scale,
                  mobile=False)

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not self.evaluate("location.protocol === 'file:' && document.readyState === 'complete'"):
            self.receive()

    def evaluate(self, script: str) -> Any:
        result = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        return result["result"].get("value")

    def text(self, selector: str) -> str:
        return str(self.evaluate(f"document.querySelector({json.dumps(selector)}).innerText"))

    def point(self, selector: str, across: float = 0.5, down: float = 0.5) -> dict[str, float]:
        """Scrolls to an element, and gives a place within it."""
        box = self.evaluate(f"""{{ const node = document.querySelector({json.dumps(selector)});
            node.scrollIntoView({{block: 'nearest'}}); node.getBoundingClientRect().toJSON() }}""")
        return {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}

    def mouse(self, kind: str, at: dict[str, float], **more: Any) -> None:
        self.call("Input.dispatchMouseEvent", type=kind, **at, **more)

    def drag(self, start: dict[str, float], end: dict[str, float], modifiers: int = 0) -> None:
        for kind, at in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            self.mouse(kind, at, button="left", buttons=int(kind != "mouseReleased"), clickCount=1, modifiers=modifiers)

    def click(self, selector: str) -> None:
        self.drag(self.point(selector), self.point(selector))

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def problems(self) -> list[Any]:
        """Since the page was opened: exceptions, console output, dialogs, and requests for anything else."""
        kinds = {"Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded",
                 "Page.javascriptDialogOpening"}
        requests = [event for event in self.events if event["method"] == "Network.requestWillBeSent"
                    and not event["params"]["request"]["url"].startswith("data:")]
        return [event for event in self.events if event["method"] in kinds] + requests[1:]
