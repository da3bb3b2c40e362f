"""What is said of each seat, from cards that are placed in a picture."""

import numpy as np
import pytest

from nertz_engine import DECK
from nertz_models.pose import Pose
from nertz_vision.media import Frame
from nertzcam.live.advice.seats import find_ribbons, find_rows, on_table, verdicts
from nertzcam.live.seating.seating import place_ribbons
from nertzcam.live.visible_cards import VisibleCard
from nertzcam.session.players import CheckSeats

LIT = Frame(0, np.full((1080, 1920, 3), 200, np.uint8))
UNREAD = [*DECK[:8], *[None] * 5]


def card(x, y, name=None, face_up=True, width=60):
    return VisibleCard(Pose(np.array([x, y]), np.array([width, 0]), np.array([0, 1.45 * width])), face_up, name)


def ribbon(x, y, names=DECK[:13], width=60):
    return [card(x + (n - 6) * width / 3, y, name, width=width) for n, name in enumerate(names)]


def kinds(cards, playing=0):
    return [advice.kind for advice in on_table(LIT, find_ribbons(cards), playing)]


@pytest.mark.parametrize(
    ("cards", "frame", "read", "remedy"),
    [
        (ribbon(900, 800), LIT, 13, None),
        (ribbon(900, 800, DECK[:9]), LIT, 9, None),
        (ribbon(900, 800, UNREAD), LIT, 8, "teach"),
        (ribbon(900, 800, [*DECK[:7], *DECK[:6]]), LIT, 7, "teach"),
        (ribbon(900, 800, UNREAD, width=40), LIT, 8, "too small"),
        (ribbon(900, 800, UNREAD), Frame(0, LIT.bgr() // 4), 8, "more light"),
        (ribbon(900, 1050), LIT, 13, "Move them in"),
        ([card(900, 800, face_up=False)], LIT, 0, "No faces"),
    ],
)
def test_each_fault_of_a_ribbon_has_its_remedy(cards, frame, read, remedy):
    (verdict,) = verdicts(frame, find_ribbons(cards))
    assert (len(verdict.read), verdict.cards) == (read, 13)
    assert [remedy in text for text in verdict.remedies] == ([True] if remedy else [])


@pytest.mark.parametrize(("unread", "passes"), [(1, True), (2, False)])
def test_a_deal_may_have_one_unread_card(unread, passes):
    row = [card(700 + 75 * n, 800, None if n < unread else DECK[n]) for n in range(5)]
    (verdict,) = verdicts(LIT, find_rows(row, 4))
    assert (len(verdict.read), verdict.cards, not verdict.remedies) == (5 - unread, 5, passes)


@pytest.mark.parametrize(("stock", "advice"), [(100, ["lake_cut_off"]), (-100, [])])
def test_players_side_by_side_have_their_lake_beyond_their_stocks(stock, advice):
    seats = [[*ribbon(x, 200), card(x, 200 + stock, face_up=False)] for x in (600, 1200)]
    assert kinds([*seats[0], *seats[1]]) == advice


def test_seven_seats_are_too_many_whether_seen_or_picked():
    seats = [ribbon(x, y) for x in (250, 720, 1200, 1670) for y in (200, 880)]
    six, seven = ([card for seat in seats[:count] for card in seat] for count in (6, 7))
    assert (kinds(six), kinds(seven), kinds(six, playing=7)) == ([], ["crowded"], ["crowded"])


def test_names_follow_a_nudge_and_are_asked_again_after_a_jump(session, scripted):
    game = scripted.start(session)
    session.write(place_ribbons, [(500, 200), (500, 800)], 60, 0)
    game.do(CheckSeats, owners={0: 1, 1: 0})
    session.write(place_ribbons, [(560, 200), (560, 800)], 60, 2)
    assert ([seat.at for seat in game.now.seats], game.now.guessed) == ([(560, 800), (560, 200)], {})
    session.write(place_ribbons, [(1100, 200), (1100, 800)], 60, 2)
    assert (len(game.now.seats), game.now.guessed.keys()) == (2, {0, 1})
