"""The main flows in Firefox and WebKit. Playwright drives only its own builds of those, so this uses WebDriver."""

import base64
import os
import shutil
import subprocess
from contextlib import contextmanager

import cv2
import numpy as np
import pytest
from selenium import webdriver
from selenium.common import ElementNotInteractableException, StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.slow

_PATIENCE_SECONDS = 180  # Only so that a broken test ends.


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    give_up = pytest.fail if os.environ.get("NERTZCAM_TEST_BROWSER") == "required" else pytest.skip
    return give_up(f"needs {names[0]}, which is not installed")


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.accept_insecure_certs = True
    options.add_argument("--headless")
    options.set_preference("media.navigator.streams.fake", True)
    options.set_preference("media.navigator.permission.disabled", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


@contextmanager
def webkit():
    driver_program, xvfb = program("WebKitWebDriver"), program("Xvfb")
    # WebKitGTK has no headless mode. Xvfb prints the number of the screen that it opens.
    with subprocess.Popen([xvfb, "-displayfd", "1", "-screen", "0", "1400x1000x24"], stdout=subprocess.PIPE) as screen:
        try:
            environment = {**os.environ, "DISPLAY": f":{int(screen.stdout.readline())}", "GDK_BACKEND": "x11"}
            with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(driver_program, env=environment)) as driver:
                yield driver
        finally:
            screen.terminate()


class Page:
    """Each step waits until the page allows it."""

    def __init__(self, driver):
        self.driver = driver
        self._wait = WebDriverWait(
            driver, _PATIENCE_SECONDS, 0.1, [ElementNotInteractableException, StaleElementReferenceException]
        )

    def until(self, condition, wanted):
        return self._wait.until(lambda _: condition(), f"waited for {wanted}")

    def named(self, selector, name):
        """What matches the selector, and has this in its label or its text."""
        script = """return [...document.querySelectorAll(arguments[0])].find(
            (each) => [each.ariaLabel, each.textContent.trim(), each.labels?.[0]?.textContent.trim()].some(
                (text) => text?.includes(arguments[1])))"""
        return self.until(lambda: self.driver.execute_script(script, selector, name), f"{selector} named {name}")

    def press(self, name, within=""):
        def click():
            control = self.named(f"{within} :is(button, a)", name)
            self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", control)  # Off the footer.
            control.click()
            return True

        self.until(click, f"{name} to be pressed")

    def fill(self, name, text):
        field = self.named("input", name)
        field.clear()
        field.send_keys(text)

    def save(self, name="Save"):
        self.press(name, "dialog")
        self.expect("dialog", [])

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
        return self.driver.execute_script(script, selector)

    def expect(self, selector, texts):
        self.until(lambda: self.texts(selector) == texts, f"{selector} to read {texts}")

    def expect_words(self, words):
        self.until(lambda: words in self.texts("body")[0], words)


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1366, 900)
        yield driver


@pytest.fixture
def page(driver):
    yield Page(driver)
    driver.get("about:blank")


def test_a_hand_from_set_up_to_a_corrected_score(page, server, demo_camera, demo_scored):
    page.driver.get(f"{server.url}/#/setup")
    camera = demo_camera(server.night)
    camera.play(2)
    page.expect_words("deck: 5 of 5 read")
    for seat, name in (("Seat 1", "Ann"), ("Seat 2", "Bo")):
        page.press(seat, ".picture")
        page.fill("Someone new", name)
        page.save()
    page.press("Go to the scoreboard")

    camera.play(28)
    page.expect("h1", ["Hand 1"])
    page.named(".lake [role=img]", "A of hearts")
    camera.play(37)
    totals = [
        f"{score.score}{'' if score.sure else '?'}".replace("-", "\N{MINUS SIGN}") for score in demo_scored.scores
    ]
    page.expect(".total strong", totals)

    page.press("Edit hand 1")
    page.fill("Ann: Middle", str(lake := demo_scored.scores[0].lake))
    page.fill("Ann: Nertz left", "1")
    page.save()
    page.expect(".total strong", [str(lake - 2), totals[1]])
    page.press("History")
    page.press("In progress")
    page.named("a", "Watch the video")


def test_a_recording_is_sent_stepped_through_played_and_ruled_on(page, server, tmp_path, film_numbers, number_in):
    def number_shown():
        address = page.driver.execute_script("return document.querySelector('canvas[data-t]')?.toDataURL()")
        return address and number_in(cv2.imdecode(np.frombuffer(base64.b64decode(address.split(",")[1]), np.uint8), 1))

    video = film_numbers(tmp_path / "a.mp4", np.arange(200) / 25)
    page.driver.get(f"{server.url}/#/recordings")
    page.named("input[type=file]", "").send_keys(str(video))
    page.expect_words("No playing cards were seen in a.mp4")
    for number in (1, 2):
        page.press("On a frame")
        page.until(lambda number=number: number_shown() == number, f"frame {number}")

    page.press("Mark a seat")
    page.press("Just pick a player…")
    page.fill("Someone new", "Ann")
    page.save()
    page.press("Enter a foul…")
    page.named("option[value=deduct]", "").click()
    page.fill("Points", "10")
    page.save("Rule")
    page.expect_words("Ann\N{MINUS SIGN}10?")
    page.press("Play", "main")
    page.until(lambda: number_shown() > 10, "the video to play")


def test_the_browser_becomes_the_camera(page, server, eventually):
    if page.driver.name != "firefox":
        pytest.skip("WebKitGTK's recorder, which is not Safari's, gives no video from its mock camera")
    page.driver.get(server.url)
    page.press("A phone")
    page.driver.get(page.named(".invitation code", "https:").text)
    page.press("Start the camera")
    capture = eventually(lambda: server.night.pipeline).capture
    eventually(lambda: capture.has_sound and capture.latest and capture.latest.t > 2)
    page.expect_words("Sending to the laptop")
