"""The check in Set-up, on pictures of a table that the real networks read."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from nertz_datasets.pictures.spread import in_ribbon, in_rows, lettered_deck, spread
from nertz_engine import DECK
from nertz_vision.media import Frame
from nertzcam.live.capture.sources.source import CameraSource

pytestmark = pytest.mark.slow

NO_RANKS = tuple("%&@#$*!=+~<>?")


class Table(CameraSource):
    name = "table"

    def __init__(self):
        rng = np.random.default_rng(0)
        self.good, self.odd, self.other = lettered_deck(rng), lettered_deck(rng, NO_RANKS), lettered_deck(rng)
        self.lay()

    def lay(self, near=(), far=()):
        turned = [(sprite, (-x - 120, -y - 130), angle + np.pi) for sprite, (x, y), angle in far]
        moved = [(sprite, (x + 120, y + 130), angle) for sprite, (x, y), angle in near]
        self.picture = spread(np.full((720, 1280, 3), (60, 100, 50), np.uint8), [*moved, *turned], 1.2)

    def read(self, stop):
        t = 0
        while not stop.wait(1 / 15):
            yield Frame(t := t + 1 / 15, self.picture)


def ribbon(deck):
    rng = np.random.default_rng(1)
    return [*in_ribbon(deck, [DECK[n] for n in rng.permutation(52)[:13]], rng, 19), (deck.back, (0, 105), 0)]


def row(deck, back=None):
    return [*in_rows(deck, DECK[3::11], np.random.default_rng(2)), ((back or deck).back, (0, 105), 0)]


def test_one_deck_passes_and_one_does_not_and_the_deal_keeps_the_seats(server, open_page, scripted):
    game, table = scripted.start(server.session, ("Ann", "Bo")), Table()
    server.night.watch(table)
    page = open_page(f"{server.url}/#/setup")
    page.get_by_role("button", name="Check the table").click()
    expect(page.get_by_text("spread 13 cards face up")).to_be_visible()
    table.lay(ribbon(table.good), ribbon(table.odd))
    expect(page.get_by_role("form").get_by_role("img", name="The back of this deck")).to_have_count(2)
    page.get_by_label("Row 1").select_option(label="Bo")
    page.get_by_role("button", name="That's right").click()
    expect(page.locator(".notice.good")).to_contain_text(re.compile(r"Ann's deck: 1\d of 13 read"))
    expect(page.locator(".notice.warning:has(.seat-verdict)")).to_contain_text(
        re.compile(r"Bo's deck: \d of 13 read.*another")
    )
    assert not server.night.pipeline.analysis.is_refereeing

    table.lay(row(table.good), row(table.other))
    expect(page.locator(".seat-verdict")).to_contain_text(["Bo's deck: 5 of 5 read", "Ann's deck: 5 of 5 read"])
    expect(page.get_by_role("button", name="End the check")).to_have_count(0)
    assert (len(game.now.seats), game.now.guessed, game.now.hands) == (2, {}, ())


def test_without_the_check_the_deal_warns_and_shows_the_table(server, open_page, scripted):
    scripted.start(server.session, ("Ann", "Bo", "Cy"))
    table = Table()
    table.lay(row(table.good), row(table.other, back=table.good))
    server.night.watch(table)
    page = open_page(f"{server.url}/#/play")
    expect(page.get_by_text("Another deck's back is much like this")).to_have_count(2)
    expect(page.locator(".picture").get_by_role("button")).to_have_text(["Row 1", "Row 2"])
    expect(page.get_by_text("No cards were found for 1 of the players.")).to_be_visible()


def test_the_referee_takes_over_once_the_ribbons_are_picked_up(server, host, eventually, monkeypatch):
    monkeypatch.setattr("nertzcam.live.table_check._PICKED_UP_SECONDS", 1)
    server.night.watch(table := Table())
    eventually(lambda: host.put("decks/check").is_success)
    table.lay(ribbon(table.good))
    eventually(lambda: host.get("camera/sight").json()["seats"] and not server.night.pipeline.analysis.is_refereeing)
    table.lay()
    eventually(lambda: server.night.pipeline.analysis.is_refereeing)
    assert not host.get("live").json()["checking"]
