"""Runs `jounce edit`, and drives its page through WebDriver with real pointer and key events."""

import json
import os
import shutil
import signal
import subprocess
import urllib.request

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from conftest import JOUNCE

# Chromium would otherwise look up its maker's hosts at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"put {names[0]} on PATH"
    return found


def start_browser(name):
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = program("firefox-esr", "firefox")
        options.add_argument("--headless")
        driver = webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))
    else:
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        for argument in ["--headless", *QUIET, *as_root]:
            options.add_argument(argument)
        driver = webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))
    resize(driver, 1366, 768)
    return driver


def resize(driver, width, height):
    """Gives the page itself this size."""
    driver.set_window_size(width, height)
    inner = driver.execute_script("return [innerWidth, innerHeight]")
    driver.set_window_size(2 * width - inner[0], 2 * height - inner[1])


class Server:
    """One run of the program."""

    def __init__(self, folder, *arguments):
        command = [JOUNCE, "edit", *map(str, arguments), "--no-open", "--json"]
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        self.url = json.loads(self.process.stdout.readline())["url"]

    def post(self, path, **body):
        with urllib.request.urlopen(self.url + path, json.dumps(body).encode()) as response:
            return json.load(response)

    def end(self, how=signal.SIGINT):
        self.process.send_signal(how)
        self.process.communicate(timeout=60)
        return self.process.returncode


class Page:
    """The page in one tab. Each action returns once the program has answered it."""

    def __init__(self, driver, server):
        self.driver = driver
        driver.get(server.url)
        self.script(
            "window.faults = []; onerror = onunhandledrejection = (e) => faults.push(String(e.reason ?? e))"
        )
        self.until(lambda: self.all("main:not([hidden])"))
        self.settle()

    def script(self, text, *arguments):
        return self.driver.execute_script(text, *arguments)

    def until(self, condition):
        return WebDriverWait(self.driver, 60, 0.02).until(lambda _: condition())

    def settle(self):
        self.until(lambda: self.script("return document.body.ariaBusy") == "false")
        assert self.script("return faults") == []

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def text(self, selector):
        return self.script("return document.querySelector(arguments[0]).textContent", selector)

    def field(self, name):
        return self.one(f'[name="{name}"]')

    def value(self, name):
        return self.script("return document.getElementsByName(arguments[0])[0].value", name)

    def point(self, key):
        return [float(self.value(f"{key} {axis}")) for axis in "xyz"]

    def click(self, label):
        path = f'//button[normalize-space()="{label}" or @aria-label="{label}"]'
        shown = lambda: [own for own in self.driver.find_elements(By.XPATH, path) if own.is_displayed()]  # noqa: E731
        self.until(shown)[0].click()
        self.settle()

    def keys(self, *keys, holding=None):
        actions = ActionChains(self.driver)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            actions.send_keys(*keys).perform()
        self.settle()

    def type(self, name, text):
        # Another tab's edit may redraw the table between finding the field and clicking it.
        wait = WebDriverWait(self.driver, 60, 0.02, [StaleElementReferenceException])
        wait.until(lambda _: self.field(name).click() or True)
        self.keys("a", holding=Keys.CONTROL)
        self.keys(text or Keys.DELETE, Keys.ENTER)

    def handle(self, key):
        return self.one(f'#views .view:not([hidden]) circle[data-key="{key}"]')

    def press_and_move(self, element, by, start=(0, 0), steps=4):
        """Presses at an offset from an element's middle, and moves by some pixels without letting go."""
        actions = ActionChains(self.driver, duration=10).move_to_element_with_offset(element, *start)
        actions.click_and_hold()
        for _ in range(steps):
            actions.move_by_offset(by[0] // steps, by[1] // steps)
        actions.perform()
        self.settle()

    def release(self):
        ActionChains(self.driver).release().perform()
        self.settle()

    def drawn_curve(self, chart):
        """A chart's curve in pixels, and the value and the pixel of each number on its y axis."""
        return self.script(
            """const svg = document.querySelector(`figure[data-id="${arguments[0]}"] svg`);
            const pairs = svg.querySelector(".curve").getAttribute("d").slice(1).split(/[ML]/);
            const numbers = [...svg.querySelectorAll('text[text-anchor="end"]')];
            const valueOf = (own) => Number(own.textContent.replace("\\u2212", "-"));
            return [pairs.map((pair) => Number(pair.split(" ")[1])),
                    numbers.map((own) => [valueOf(own), own.getAttribute("y") - 3])];""",
            chart,
        )
