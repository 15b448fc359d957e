"""Chromium and Firefox, driven as a reader of index.html would drive it."""

import os
import shutil

from marionette import Marionette
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select, WebDriverWait

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
FIREFOX = shutil.which("firefox-esr")
QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync --disable-dev-shm-usage"


class Reader:
    """What can be done in any browser, through `driver`."""

    def evaluate(self, expression, *elements):
        return self.driver.execute_script(f"return {expression}", *elements)

    def wait(self, condition):
        return WebDriverWait(self.driver, 30, poll_frequency=0.05).until(lambda _: condition())

    def visible(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())", selector)

    def one(self, selector):
        (found,) = self.wait(lambda: self.visible(selector))
        return found

    def texts(self, selector):
        return [each.text for each in self.visible(selector)]

    def press(self, label):
        next(each for each in self.visible("button, a") if each.text.startswith(label)).click()

    def type(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()

    def choose(self, side, variant):
        Select(self.one(f".menu.{side}")).select_by_value(variant)

    def top(self, selector):
        """How far below the top of the window it is."""
        return self.evaluate("arguments[0].getBoundingClientRect().top", self.one(selector))


class ChromiumReader(Reader):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = CHROMIUM
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        for flag in QUIET.split() + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        self.driver = webdriver.Chrome(service=Service(DRIVER), options=options)

    def open(self, folder, address="", width=1400, height=1000, dark=False, scripts=True):
        self.driver.get("about:blank")
        self.errors()
        phone = width < 600
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=phone)
        self.send("Emulation.setTouchEmulationEnabled", enabled=phone)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.send("Emulation.setEmulatedMedia", features=[scheme])
        self.send("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.driver.get((folder / "index.html").as_uri() + address)
        return self

    def send(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def point_at(self, element, x=0.5, y=0.5):
        """Returns the place in the window, for shares of the element's size."""
        self.evaluate("arguments[0].scrollIntoView({block: 'nearest'})", element)
        box = self.evaluate("arguments[0].getBoundingClientRect().toJSON()", element)
        place = {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}
        self.send("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return place

    def drag(self, element, right, down):
        start = self.point_at(element)
        end = {"x": start["x"] + right, "y": start["y"] + down}
        for kind, place in ("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", **place)

    def touch(self, *paths):
        """Each path is a finger's (start, end)."""
        for step in range(9):
            points = [
                {"id": finger, **{axis: start[axis] + (end[axis] - start[axis]) * step / 8 for axis in "xy"}}
                for finger, (start, end) in enumerate(paths)
            ]
            self.send("Input.dispatchTouchEvent", type="touchMove" if step else "touchStart", touchPoints=points)
        self.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])


class FirefoxReader(Reader):
    def __init__(self, profile):
        self.driver = webdriver.Remote(Marionette(FIREFOX, profile), options=webdriver.FirefoxOptions())

    def open(self, folder, address="", width=1400, height=1000):
        """Firefox keeps its window at least 500 pixels wide, which is still a phone's layout."""
        self.driver.get("about:blank")
        self.errors()
        self.driver.set_window_size(width, height)
        self.driver.get((folder / "index.html").as_uri() + address)
        return self

    def errors(self):
        return self.driver.command_executor.take_page_errors()
