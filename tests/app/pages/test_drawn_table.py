"""The Play page in mid-hand, with the table as full as it gets."""

import pytest
from playwright.sync_api import expect

from nertz_engine import Card
from nertzcam.record import Stage
from nertzcam.server.live_view import PilesView, TableView

NAMES = ("Grandma Josephine", "Bo", "Cy", "Dee", "Eli", "Fay")
LONGEST_COLUMN = [*map(Card.parse, ["KS", "QH", "JC", "10D", "9S", "8H", "7C", "6D", "5S", "4H", "3C", "2D"])]
TEN, QUEEN = Card.parse("10H"), Card.parse("QD")
SLIDE_UNDER = "deal 0 river 9C 8D 2S KH\n5 0 10H nertz to behind R1\n"

_LAYOUT = """() => {
    const box = (element) => element.getBoundingClientRect();
    const isOutside = (inner, outer) =>
        inner.top < outer.top || inner.bottom > outer.bottom || inner.left < outer.left || inner.right > outer.right;
    const cards = [...document.querySelectorAll(".felt .card")];
    return {
        spilled: cards.filter((card) => isOutside(box(card), box(card.closest(".lake, .felt")))).length,
        card_width: box(cards[0]).width,
        too_wide: document.documentElement.scrollWidth > innerWidth,
        too_tall: document.documentElement.scrollHeight > innerHeight,
    };
}"""


@pytest.mark.parametrize(("seats", "columns"), [(2, 6), (4, 4), (6, 4)])
def test_the_whole_table_shows_without_scrolling(server, open_page, scripted, monkeypatch, seats, columns):
    piles = [
        PilesView(seat=seat, at=(seat, 0), nertz=TEN, waste=QUEEN, columns=[LONGEST_COLUMN] * columns)
        for seat in range(seats)
    ]
    monkeypatch.setattr("nertzcam.server.live_view.TableView", lambda: TableView(seats=piles, lake=[TEN] * 4 * seats))
    counts = "".join(f"count {seat} lake 3 nertz 9\n" for seat in range(seats))
    scripted.start(server.session, NAMES[:seats]).see(SLIDE_UNDER + counts, Stage.PLAYING)
    page = open_page(f"{server.url}/#/play")
    expect(page.locator(".place")).to_have_count(seats)
    expect(page.locator("article.flag")).to_be_visible()

    # 650 is what a browser's own bars leave of 768. A phone scrolls, but only downwards.
    for width, height in ((1366, 768), (1366, 650), (1920, 1080), (390, 800)):
        page.set_viewport_size({"width": width, "height": height})
        layout = page.evaluate(_LAYOUT)
        assert layout["card_width"] >= 22
        assert (layout["spilled"], layout["too_wide"], layout["too_tall"]) == (0, False, width < height), height
