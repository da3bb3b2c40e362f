"""Cards that are laid out reach the game that is being played live. It is here for the scripted table."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from nertz_engine import CASUAL, Basis
from nertzcam.live.scoring.scorer import Scorer
from nertzcam.session import Session
from nertzcam.session.draft import Draft, new_record
from nertzcam.session.players import SwapSeats
from nertzcam.session.reports import stop_watching


@pytest.fixture
def session(home):
    with Session(home) as session:
        session.write(Draft.turn_to, new_record(replace(CASUAL, name="house", nertz_pile=3)))
        yield session


@pytest.fixture
def start_camera(session, tabletop):
    """Each call gives an empty table, which a new scorer watches."""

    def start():
        session.write(stop_watching)
        table, scorer = tabletop(), Scorer(session, 0)

        def feed(sighting):
            is_due, scorer.now = int(sighting.t) > int(scorer.now), sighting.t
            scorer.feed(sighting)
            if is_due:
                scorer.update()

        feed(table.referee.framing)
        table.referee, table.scorer = SimpleNamespace(feed=feed), scorer
        return table

    return start


def join_after_the_call(table):
    table.piles |= {"L0": ["4H"], "L3": ["4S"]}
    table.deal("KD 9S 7D KC /", "7C 8H 6C QD / 10D 9C").wait(6).piles["1n"] = []
    table.lay_out(1, "9C 10D").lay_out(1, "9C 10D").gather_lake()
    return table.lay_out(0, "AH 2H 2S 3H 4H").lay_out(1, "AS 3S 4S")


def last_seats_counts(session):
    return [
        (score.lake, score.nertz_left, score.sure) for hand in session.current.hands for score in hand.result.scores[1:]
    ]


def test_a_hand_that_is_joined_after_its_call_is_scored_once(session, start_camera):
    for _ in range(2):
        join_after_the_call(start_camera())
        assert last_seats_counts(session) == [(3, 2, True)]


def test_a_hand_that_was_taken_up_after_a_restart_is_settled_by_its_spreads(session, start_camera):
    start_camera().deal().wait(3).move("0c0", "L0").move("0n", "L0").wait(2)
    join_after_the_call(start_camera())
    assert last_seats_counts(session) == [(3, 2, True)]


def test_a_hand_that_was_ended_with_no_caller_takes_a_spread_which_shows_by_seat(session, start_camera):
    table = start_camera().deal().wait(3).move("1c0", "L3").move("0c0", "L0").move("0n", "L0")
    table.wait(2).scorer.press("end", table.t)
    session.do(SwapSeats(game=session.current.id, hand=1, seats=(0, 1)))
    table.piles["1n"] = []
    table.lay_out(1, "9C 5S 10D").lay_out(1, "9C 5S 10D").gather_lake()
    score, _ = session.current.result.hands[0].scores
    assert (score.nertz_left, score.rests_on) == (3, Basis.LAID_OUT)
    assert [(spread.seat, spread.kind, spread.count) for spread in table.scorer.spreads] == [(0, "nertz", 3)]
