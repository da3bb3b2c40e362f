"""The scorer, fed the demo's sightings."""

from dataclasses import replace

import pytest

from nertz_engine import CASUAL, Seat
from nertz_vision.media import Loudness
from nertz_vision.sightings import Framing
from nertzcam.live.scoring.scorer import Scorer
from nertzcam.record import Stage
from nertzcam.record.changes import Counted
from nertzcam.session.games import NextGame
from nertzcam.session.hands import CorrectHand
from nertzcam.session.players import CheckSeats
from nertzcam.session.reports import stop_watching


class Table:
    def __init__(self, session, sightings):
        self.session, self.time = session, 0
        self.scorer, self._coming = Scorer(session, 0), list(sightings)

    def play(self, until=None, every=4):
        due = self.scorer.now + every
        while self._coming and (until is None or self._coming[0][0] <= until):
            self.scorer.now, sightings = self._coming.pop(0)
            self.time = max(self.time, self.scorer.now)
            for sighting in sightings:
                self.scorer.feed(sighting)
            if self.scorer.now > due:
                due += every
                self.scorer.update()
        self.scorer.update()
        return self.stage

    def lose_camera(self, until):
        self.time, self._coming = until, [(t, sightings) for t, sightings in self._coming if t > until]

    def press(self, button):
        self.scorer.press(button, self.time)

    def do(self, command, **fields):
        self.session.do(command(game=self.session.current.id, **fields))
        self.scorer.catch_up()

    def count(self, seat, **counts):
        self.do(CorrectHand, hand=1, counts=[Counted(seat=seat, **counts)])

    @property
    def stage(self):
        return self.session.current.hands[-1].stage if self.session.current.hands else None

    @property
    def result(self):
        return self.session.current.result.hands[-1]


@pytest.fixture
def table(session, demo_sightings):
    return Table(session, demo_sightings)


def test_seats_appear_before_the_first_play(table):
    assert table.play(2) is None
    assert [seat.seat for seat in table.scorer.table.seats] == [0, 1]


def test_scores_are_up_two_seconds_after_the_shout_with_no_question(table, demo_truth, demo_scored):
    call = demo_truth["hands"][0]["call"]["t"]
    assert table.play(call - 1) is Stage.PLAYING
    assert table.play(call + 2) is Stage.CALLED
    assert not table.result.questions
    assert table.result.callers == demo_scored.callers


def test_with_no_sound_stillness_ends_the_hand(session, demo_sightings, demo_scored):
    silent = [(t, [seen for seen in sightings if not isinstance(seen, Loudness)]) for t, sightings in demo_sightings]
    table = Table(session, silent)
    assert table.play(demo_scored.call_t + 3) is Stage.PLAYING
    table.play()
    table.scorer.now = demo_scored.call_t + 5
    assert table.play() is Stage.CALLED
    assert table.result.callers == demo_scored.callers


@pytest.mark.parametrize("button", ["nertz", "end"])
def test_scores_and_answers_are_withdrawn_when_play_goes_on_after_a_button(table, demo_scored, button):
    table.play(6)
    table.press(button)
    assert table.stage is Stage.CALLED
    table.count(0, lake=1, nertz_left=12)
    assert table.play(28, every=0.5) is Stage.PLAYING
    table.play()
    assert table.result.scores == demo_scored.scores


def test_resuming_takes_a_call_back_and_the_button_makes_another(table):
    assert table.play() is Stage.CALLED
    table.press("resume")
    assert table.stage is Stage.PLAYING
    table.press("nertz")
    assert table.stage is Stage.CALLED


def test_stillness_in_a_pause_is_no_call(table):
    table.play(33)
    table.press("pause")
    assert table.play() is Stage.PLAYING


def counts(scores):
    return [(score.lake, score.nertz_left) for score in scores]


@pytest.mark.parametrize("gap", [(8, 12), (10, 11), (20, 22), (30, 35)])
def test_after_a_gap_each_seat_is_right_or_asked_and_no_one_is_wrongly_accused(table, demo_truth, gap):
    (truth,) = demo_truth["hands"]
    table.play(gap[0])
    table.lose_camera(until=gap[1])
    table.play()
    table.press("nertz")
    for score, true in zip(table.result.scores, truth["seats"], strict=True):
        assert not score.sure or counts([score]) == [(true["lake"], true["nertz_left"])]
    assert all(score.sure for score in table.result.scores) or table.result.questions
    assert {(flag.seat, flag.kind) for flag in table.result.flags} <= {(f["seat"], f["kind"]) for f in truth["flags"]}


def test_a_gap_in_which_no_card_moved_costs_nothing(table, demo_scored):
    table.play(1)
    table.lose_camera(until=1.9)
    table.play()
    assert counts(table.result.scores) == counts(demo_scored.scores)
    assert all(score.sure >= whole.sure for score, whole in zip(table.result.scores, demo_scored.scores, strict=True))


@pytest.mark.parametrize("button", ["nertz", "end"])
def test_a_hand_that_ends_while_the_camera_is_lost_is_unsure_until_people_count(table, button):
    table.play(32)
    table.lose_camera(until=36)
    table.press(button)
    assert [score.sure for score in table.result.scores] == [False, False]
    table.count(0, lake=7, nertz_left=8)
    assert [score.sure for score in table.result.scores] == [True, False]
    assert any("has not been seen" in note.text for note in table.result.notes)


def test_a_camera_that_is_lost_after_it_saw_the_call_costs_nothing(table, demo_scored):
    table.play()
    table.lose_camera(until=60)
    table.press("nertz")
    assert table.result.scores == demo_scored.scores


def test_names_stay_with_their_places_and_a_stranger_gets_no_ones_points(session, scripted, demo_sightings, demo_truth):
    left, right = (tuple(seat["at"]) for seat in demo_truth["seats"])
    scripted.start(session, [Seat(("Bo",), right), Seat(("Ann",), (left[0], left[1] + 900))])
    table = Table(session, demo_sightings)
    table.play()
    assert [score.seat for score in table.result.scores] == [0, 2]
    assert table.result.callers == (0,)
    assert list(session.current.guessed) == [2]
    table.do(CheckSeats, owners={2: 1})
    table.count(1, lake=7, nertz_left=8)
    assert [(score.seat, score.score) for score in table.result.scores][1] == (1, -9)
    table.play()
    assert {seat.seat for seat in table.scorer.table.seats} == {0, 1}


def test_a_count_under_a_guessed_name_does_not_mislead_the_referee(session, scripted, demo_sightings, demo_scored):
    scripted.start(session)
    table = Table(session, demo_sightings)
    table.play()
    assert (table.result.flags, [score.sure for score in table.result.scores]) == ((), [False, False])
    seen = session.current.hands[0].record.account
    (lake, left), _ = true = counts(demo_scored.scores)[::-1]
    table.count(0, lake=lake, nertz_left=left)
    assert table.session.current.hands[0].record.account == seen
    table.do(CheckSeats, owners={0: 1, 1: 0})
    assert counts(table.result.scores) == true
    assert [flag.seat for flag in table.result.flags] == [1 - flag.seat for flag in demo_scored.flags]


def test_the_table_is_told_to_keep_its_piles_from_the_word(table, demo_truth):
    call = demo_truth["hands"][0]["call"]["t"]
    table.play(15)
    assert (table.scorer.may_be_called, table.scorer.has_missed_play) == (False, False)
    assert table.play(call + 0.8) is Stage.PLAYING
    assert table.scorer.may_be_called


def test_a_hand_can_be_counted_while_the_referee_catches_up(table, demo_scored):
    table.play(10)
    table.scorer.await_end()
    assert (table.stage, [score.sure for score in table.result.scores]) == (Stage.CALLED, [False, False])
    (lake, left), _ = true = counts(demo_scored.scores)
    table.count(0, lake=lake, nertz_left=left)
    assert table.play(25) is Stage.CALLED
    assert [score.sure for score in table.result.scores] == [True, False]
    table.play()
    table.press("nertz")
    assert (counts(table.result.scores), table.result.callers) == (true, demo_scored.callers)
    assert list(table.session.current.hands[0].answers.counts) == [0]


def test_counts_go_to_the_hand_that_people_ended_if_the_referee_was_a_whole_hand_behind(session, demo_sightings):
    again = [(t + 40, [replace(seen, t=seen.t + 40) for seen in sightings]) for t, sightings in demo_sightings]
    table = Table(session, [*demo_sightings, *again])
    table.play(10)
    table.scorer.await_end()
    table.count(0, lake=2, nertz_left=11)
    table.play(39)
    table.play(55)
    assert [(hand.stage, list(hand.answers.counts)) for hand in session.current.hands] == [
        (Stage.OVER, []),
        (Stage.CALLED, [0]),
    ]


def test_a_hand_in_which_the_camera_is_moved_is_cut_short(table, demo_sightings):
    table.play(10)
    framing = next(seen for _, sightings in demo_sightings for seen in sightings if isinstance(seen, Framing))
    table.scorer.feed(replace(framing, t=10))
    assert table.stage is Stage.CUT
    assert table.session.current.record.places == (None, None)


def test_a_deal_after_the_win_starts_a_rematch_and_leaves_the_won_game_as_it_was(session, scripted, demo_sightings):
    won = scripted.start(session, ["Ann"], replace(CASUAL, target=5))
    won.type_in((9, 0))
    table, record = Table(session, demo_sightings), won.now.record
    table.play(2)
    assert session.current.id == won.id
    table.play(10)
    assert (won.now.record, len(session.current.hands)) == (record, 1)
    assert session.current.rules.target == 5
    assert session.current.seats[0].players == ("Ann",)


def test_a_rematch_leaves_the_hand_on_the_table_with_the_old_game(table, session):
    table.play(35.9)
    old = session.current.id
    table.do(NextGame, confirmed=True)
    assert table.play() is None
    assert [hand.stage for hand in session.game(old).hands] == [Stage.OVER]


def test_a_deal_that_is_marked_before_its_first_play_is_the_hand_that_is_marked(session, scripted, demo_sightings):
    game = scripted.start(session)
    game.type_in((9, 0), (4, 2))
    table = Table(session, demo_sightings)
    table.play(2)
    table.do(CorrectHand, hand=2, mark="warm_up")
    table.play(10)
    assert [hand.mark for hand in game.now.hands] == ["counts", "warm_up"]


def test_a_hand_that_was_taken_up_is_cut_short_again_if_it_is_swept_with_no_call(session, demo_sightings):
    Table(session, demo_sightings).play(12)
    session.write(stop_watching)
    table = Table(session, [(t / 4, sightings) for t, sightings in demo_sightings if t < 20])
    table.play(every=10)
    assert (table.stage, table.scorer.has_missed_play) == (Stage.PLAYING, True)
    table.scorer.update(last=True)
    assert [hand.stage for hand in session.current.hands] == [Stage.CUT]
