"""Lets Selenium drive Firefox with no geckodriver, which Debian does not package.

Firefox takes WebDriver's commands itself, by its Marionette protocol: on a local socket, each message is its length, a
colon and a JSON list. This passes on the commands that the tests use.
"""

import json
import os
import socket
import subprocess
import time

from selenium.common.exceptions import WebDriverException

# Selenium's name for each command, and Marionette's.
COMMANDS = {
    "newSession": "NewSession",
    "get": "Navigate",
    "getCurrentUrl": "GetCurrentURL",
    "goBack": "Back",
    "refresh": "Refresh",
    "setWindowRect": "SetWindowRect",
    "w3cExecuteScript": "ExecuteScript",
    "actions": "PerformActions",
    "clickElement": "ElementClick",
    "getElementText": "GetElementText",
    "getElementRect": "GetElementRect",
    "getElementProperty": "GetElementProperty",
}

PREFERENCES = {
    "marionette.port": 0,  # any free one, which it writes into the profile
    "network.dns.disabled": True,  # the report needs no network, and Firefox is to call on none
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "devtools.console.stdout.content": True,
}


class Marionette:
    def __init__(self, firefox, profile):
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
        (profile / "user.js").write_text("".join(lines))
        self.log, self.log_read = profile / "output.txt", 0
        command = [firefox, "--headless", "--marionette", "--no-remote", "--profile", profile]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, env={**os.environ, "HOME": str(profile)}, stdout=log, stderr=log)
        self.socket = socket.create_connection(("127.0.0.1", self.wait_for_port(profile / "MarionetteActivePort")))
        self.stream = self.socket.makefile("rb")
        self.receive()  # its greeting

    def wait_for_port(self, path):
        deadline = time.monotonic() + 120
        while not (path.exists() and path.read_text().strip()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise WebDriverException(f"Firefox did not start:\n{self.log.read_text()}")
            time.sleep(0.05)
        return int(path.read_text())

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self.stream.read(int(length)))

    def send(self, name, parameters):
        message = json.dumps([0, 0, name, parameters]).encode()
        self.socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self.receive()
        if error:
            raise WebDriverException(f"{error['error']}: {error['message']}")
        return result

    def execute(self, command, parameters):
        if command == "quit":
            return {"value": self.send("Marionette:Quit", {})}
        result = self.send(f"WebDriver:{COMMANDS[command]}", {} if command == "newSession" else parameters)
        return result if isinstance(result, dict) and "value" in result else {"value": result}

    def take_page_errors(self):
        """The uncaught errors of pages on disk since the last call, which Firefox prints."""
        printed = self.log.read_text(errors="replace")
        fresh, self.log_read = printed[self.log_read :], len(printed)
        return [line for line in fresh.splitlines() if line.startswith("JavaScript error: file:")]

    def close(self):
        self.stream.close()
        self.socket.close()
        self.process.wait()
