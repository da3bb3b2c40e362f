"""Teaching an odd deck on the page. Its courts have Dutch letters, which the readers were not trained on."""

import numpy as np
import pytest
from playwright.sync_api import expect

from nertz_datasets.pictures.spread import DUTCH, in_rows, lettered_deck, spread
from nertz_engine import DECK
from nertz_vision.media import Frame, save_photo
from nertzcam.household.decks import open_recognizer
from nertzcam.household.home import decks_file
from nertzcam.live.capture.sources.source import CameraSource

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def laid_out():
    rng = np.random.default_rng(0)
    return spread(np.full((750, 1700, 3), (60, 100, 50), np.uint8), in_rows(lettered_deck(rng, DUTCH), DECK, rng), 1.6)


def named(recognizer, picture):
    return len({found.card for found in recognizer.search(picture)} & set(DECK))


def test_photos_are_learned_at_once_remembered_and_forgotten(server, open_page, laid_out, tmp_path):
    save_photo(tmp_path / "deck.png", laid_out)
    (tmp_path / "a & é list.jpg").write_text("a shopping list")
    recognizer, page = server.night.decks.recognizer, open_page(server.url)
    untaught = named(recognizer, laid_out)
    page.get_by_label("Teach from photos…").set_input_files([tmp_path / "a & é list.jpg", tmp_path / "deck.png"])
    expect(page.get_by_text("a & é list.jpg is not a photo")).to_be_visible()
    expect(page.get_by_text("52 cards learned")).to_be_visible()
    expect(page.get_by_text("Learned 52 cards")).to_be_visible()
    assert untaught < named(recognizer, laid_out) == named(open_recognizer(), laid_out) == len(DECK)

    page.get_by_role("button", name="Forget…").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert named(recognizer, laid_out) == untaught
    assert not decks_file().exists()


def test_a_deck_under_the_camera_is_learned_once_a_damaged_file_is_forgotten(server, open_page, laid_out):
    class Table(CameraSource):
        name = "table"

        def read(self, stop):
            yield Frame(0, laid_out)
            stop.wait()

    decks_file().write_text("damaged")
    page = open_page(server.url)
    expect(page.get_by_text("decks.npz cannot be read")).to_be_visible()
    page.get_by_role("button", name="Forget…").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    server.night.watch(Table())
    page.get_by_role("button", name="Teach from the camera").click()
    expect(page.get_by_text("52 cards learned")).to_be_visible()
