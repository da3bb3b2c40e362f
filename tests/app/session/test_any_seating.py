"""Random evenings in which the test knows whose each row of cards is, and the camera does not."""

from itertools import count

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from nertz_engine import NNA
from nertzcam.live.seating.seating import Seating
from nertzcam.record import Stage
from nertzcam.record.renumbering import renumbered
from nertzcam.session import Session, UnconfirmedError
from nertzcam.session.buttons import Press
from nertzcam.session.games import NextGame
from nertzcam.session.places import ask_about_strangers
from nertzcam.session.players import CheckSeats
from nertzcam.session.reports import begin_hand

NAMES = ("Ann", "Bo", "Cy", "Di")
SEATS = range(len(NAMES))
CARD_PIXELS = 50
# The first row cheats and the second calls. Each row's lake count is ten more than its number.
HAND = """
deal 0 river 9C 8D 2S KH
9 0 10H nertz to behind R1
30 1 call doubtful
count 0 lake 10 nertz 5
count 1 lake 11 nertz 0
count 2 lake 12 nertz 5
count 3 lake 13 nertz 5
"""
CHEAT, CALLER = 0, 1


class Table(RuleBasedStateMachine):
    def __init__(self, folder, scripted):
        super().__init__()
        self.session, self.scripted = Session(folder), scripted
        self.game = scripted.start(self.session, NAMES, NNA)
        self.seating, self.shift = Seating(self.session), 0
        self.owners, self.place_of = list(SEATS), {}
        self.dealt = {}  # For each hand, the seat whose cards each row really was.

    def teardown(self):
        self.session.__exit__()

    def is_matched(self):
        return not self.game.now.guessed

    @precondition(is_matched)
    @rule(owners=st.permutations(SEATS), is_noticed=st.booleans())
    def camera_is_moved(self, owners, is_noticed):
        """If nertzcam was not running then, the rows just lie somewhere new."""
        if is_noticed:
            self.seating.forget()
        self.seating, self.owners = Seating(self.session), owners
        self.shift += 0 if is_noticed else 10 * CARD_PIXELS

    @precondition(lambda self: len(self.game.now.hands) < 3 and len(self.game.now.seats) <= 2 * len(NAMES))
    @rule()
    def a_hand_is_played(self):
        self.seating.see({}, {row: (400 * row, self.shift) for row in SEATS}, CARD_PIXELS)
        self.place_of = self.seating.places(self.game.now, SEATS)
        account = renumbered(self.game.account(HAND), self.place_of)
        self.dealt[self.session.write(begin_hand, self.game.id, account, Stage.CALLED)] = self.owners
        self.session.write(ask_about_strangers, self.game.id)

    @precondition(lambda self: self.dealt)
    @rule(seat=st.sampled_from(SEATS))
    def someone_answers_truly(self, seat):
        hand = max(self.dealt)
        row = self.dealt[hand].index(seat)
        counts = [{"seat": seat, "lake": 10 + row, "nertz_left": 0 if row == CALLER else 5}]
        self.game.correct(hand, counts=counts, callers=[self.dealt[hand][CALLER]])

    @precondition(lambda self: not self.is_matched())
    @rule()
    def the_seats_are_matched(self):
        seat_at = self.game.now.seat_at
        self.game.do(CheckSeats, owners={seat_at.get(at, at): self.owners[row] for row, at in self.place_of.items()})

    @precondition(lambda self: self.dealt and self.is_matched())
    @rule()
    def same_players(self):
        self.game.do(NextGame, confirmed=True)
        self.game, self.dealt = self.scripted(self.session), {}

    @precondition(lambda self: self.game.now.open_hand)
    @rule()
    def a_stray_tap_takes_no_call_back(self):
        with pytest.raises(UnconfirmedError):
            self.game.do(Press, hand=self.game.now.open_hand.id, button="resume")

    @invariant()
    def what_is_sure_is_true_and_the_rest_is_asked(self):
        for hand in self.game.now.hands:
            owners, result = self.dealt[hand.id], hand.result
            for score in (score for score in result.scores if score.sure):
                assert score.lake == 10 + owners.index(score.seat)
                assert bool(score.bonus) == (score.seat == owners[CALLER])
            assert {flag.seat for flag in result.flags} <= {owners[CHEAT]}
            if self.is_matched():
                assert (sorted(hand.seats), len(result.flags)) == (list(SEATS), 1)
                assert all(score.sure for score in result.scores)


def test_no_score_call_or_flag_goes_to_the_wrong_person(tmp_path, scripted):
    folders = (tmp_path / str(number) for number in count())
    run_state_machine_as_test(
        lambda: Table(next(folders), scripted),
        settings=settings(
            max_examples=25,
            stateful_step_count=12,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            database=None,
        ),
    )
