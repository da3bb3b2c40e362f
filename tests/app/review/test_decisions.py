from dataclasses import replace

import pytest

from nertz_engine import CASUAL, NNA, InputError, Status, parse_game, write_game
from nertzcam.record import Stage
from nertzcam.record.changes import (
    Accused,
    ActualPlay,
    Added,
    AddedPlay,
    Audited,
    Ballot,
    Corrected,
    Counted,
    Raced,
    Ruled,
    SeenPlay,
)
from nertzcam.review.html_report import html_report
from nertzcam.review.log_lines import log_lines
from nertzcam.review.timeline import Timeline
from nertzcam.session.decisions import AwardRace, UndoEntry
from nertzcam.session.hands import CorrectHand
from nertzcam.session.players import SwapSeats
from nertzcam.session.reports import revise_hand

HAND = """
deal 0 river 9C 8D 2S KH
deal 1 river 4C 5C 6C 7C
1 0 AH nertz to L0
2 1 2H nertz to L0
3 0 3H waste to L0
9 0 10H nertz to behind R1
30 1 call doubtful
count 0 lake_between 2 2 nertz_between 11 11
count 1 nertz 0 lake_between 1 1
"""
SLIDE = {"t": 9, "seat": 0, "foul": "slide_under", "card": "10H"}
ACE = {"t": 1, "seat": 0, "foul": "illegal_lake", "card": "AH"}
ANNS_ACE = SeenPlay(t=1, place=0, card="AH")
BOS_TWO = SeenPlay(t=2, place=1, card="2H")


def moments(game, kind):
    return [moment for moment in Timeline(game.now, game.now.hands[0], None).moments() if moment.kind == kind]


def effects(game):
    return [line.effect for line in log_lines(game.now)]


def award(game, winner):
    (race,) = moments(game, "race")
    assert next(one.can_be_awarded for one in race.finish.finishers if one.seat == winner)
    game.do(AwardRace, hand=1, t=race.t, card=race.cards[0], winner=winner, loser=1 - winner)


@pytest.mark.parametrize(
    ("decision", "expected"),
    [
        (Ruled(**SLIDE, remedy=None), (-20, 11)),
        (Ruled(**SLIDE, remedy="warn"), (-20, 11)),
        (Ruled(**SLIDE, remedy="deduct", points=5), (-25, 11)),
        (Ruled(**SLIDE, remedy="return"), (-22, 11)),
        (Ruled(**SLIDE, remedy="deduct", points=5, vote=Ballot(ayes=(1, 2), noes=(3,))), (-25, 11)),
        (Ruled(**SLIDE, remedy="deduct", points=5, vote=Ballot(ayes=(1,), noes=(2,))), (-20, 11)),
        (Ruled(t=20, seat=1, foul="false_timeout", remedy="deduct"), (-20, 1)),
        (Corrected(play=BOS_TWO, truth=ActualPlay(seat=0, card="2H", origin="waste")), (-19, 10)),
        (Corrected(play=BOS_TWO, truth=None), (-20, 10)),
        (Added(t=12, seat=0, card="4H", origin="nertz", to="lake", pile=0), (-17, 11)),
    ],
)
def test_a_decision_changes_the_score_once_and_its_undoing_restores_it(written, decision, expected):
    game = written(HAND)
    before = game.now
    for _ in range(2):  # A double tap.
        game.decide(decision)
    assert game.scores() == [(score, True) for score in expected]
    assert parse_game(write_game(game.now.result.game)) == game.now.result.game
    game.undo(1)
    assert (game.now.result, game.now.record.hands) == (before.result, before.record.hands)
    assert effects(game) == ["undone"]
    with pytest.raises(InputError, match="undone already"):
        game.undo(1)


def test_a_void_hand_takes_the_win_away_until_the_ruling_is_undone(written):
    game = written(HAND, replace(NNA, target=10))
    assert game.now.result.winner == 1
    game.decide(Ruled(**SLIDE, remedy="void"))
    assert (game.now.result.winner, game.totals[1]) == (None, 0)
    with pytest.raises(InputError, match="undo that in Review"):
        game.correct(mark="counts")


@pytest.mark.parametrize("remedy", ["return", "take_back"])
@pytest.mark.parametrize("doubt", ["", " unsure"])
def test_the_counts_shown_after_a_card_is_moved_can_be_saved_as_they_are(written, remedy, doubt):
    game = written(HAND.replace("11 11", f"11 11{doubt}"))
    game.decide(Ruled(**ACE, remedy=remedy))
    for _ in range(2):
        shown = game.now.result.hands[0].scores[0]
        game.count(0, lake=shown.lake, nertz_left=shown.nertz_left)
        assert game.scores()[0] == (-23, True)
    assert len(game.now.record.log) == 2
    game.undo(1)
    assert game.scores()[0] == (-20, True)


def test_a_count_that_leaves_out_a_returned_card_is_refused(written):
    game = written(HAND)
    game.decide(Ruled(**SLIDE, remedy="return"))
    with pytest.raises(InputError, match="A ruling has put a card back"):
        game.count(0, nertz_left=0)


def test_both_remedies_on_one_card_move_it_once(written):
    game = written(HAND)
    for remedy in ("return", "take_back"):
        game.decide(Ruled(**ACE, remedy=remedy))
    assert (game.scores()[0], effects(game)) == ((-23, True), ["replaced", "stands"])


def test_a_deduction_that_is_replaced_is_listed_so_until_the_other_is_undone(written):
    game = written(HAND)
    for points in (5, 3):
        game.decide(Ruled(**SLIDE, remedy="deduct", points=points))
    assert (game.totals[0], effects(game)) == (-23, ["replaced", "stands"])
    game.undo()
    assert (game.totals[0], effects(game)) == (-25, ["stands", "undone"])


@pytest.mark.parametrize("truth", [None, ActualPlay(seat=1, card="AH", origin="waste")])
def test_a_penalty_goes_with_its_play_and_comes_back_with_it(written, truth):
    game = written(HAND)
    game.decide(Ruled(**ACE, remedy="deduct", points=5))
    game.decide(Corrected(play=ANNS_ACE, truth=truth))
    assert [score.penalty for score in game.now.result.hands[0].scores] == [0, 0]
    assert effects(game) == ["lapsed", "stands"]
    with pytest.raises(InputError, match="changed or removed meanwhile"):
        game.decide(Ruled(**ACE, play=ANNS_ACE, remedy="warn"))
    game.undo()
    assert game.totals[0] == -25


def test_a_later_correction_outlasts_the_undoing_of_an_earlier(written):
    game = written(HAND)
    for card in ("9S", "8S"):
        game.decide(Corrected(play=BOS_TWO, truth=ActualPlay(seat=1, card=card, origin="nertz")))
    game.undo(1)
    assert (moments(game, "play")[1].cards, effects(game)) == (["8S"], ["undone", "stands"])


def test_a_correction_of_a_play_that_is_no_longer_added_is_listed_as_lapsed(written):
    game = written(HAND)
    game.decide(Added(t=12, seat=0, card="4H", to="lake", pile=0))
    game.decide(Corrected(play=AddedPlay(entry=1), truth=ActualPlay(seat=1, card="4H")))
    game.undo(1)
    assert effects(game) == ["undone", "lapsed"]


@pytest.mark.parametrize(
    ("remedy", "vote", "line"),
    [
        ("deduct", Ballot(ayes=(1, 2), noes=(3,)), "upheld by a vote of 2 to 1, 5 points off."),
        ("deduct", Ballot(ayes=(1,), noes=(2,)), "the vote was 1 for and 1 against, so the play stands."),
        ("void", Ballot(ayes=(), noes=(2,)), "the vote was 0 for and 1 against, so the play stands."),
    ],
)
def test_a_vote_is_logged_and_reported_with_its_true_outcome(written, session, remedy, vote, line):
    game = written(HAND)
    game.decide(Ruled(**SLIDE, remedy=remedy, points=5, vote=vote))
    assert log_lines(game.now)[0].text.endswith(line)
    assert line in html_report(session, game.now)


@pytest.mark.parametrize(
    ("ayes", "noes", "cause"),
    [((), (), "needs a voter"), ((2,), (2,), "once"), ((1, 2), (), "Bo is involved"), ((2,), (0,), "Ann is involved")],
)
def test_only_those_who_are_not_involved_may_vote(written, ayes, noes, cause):
    game = written(HAND)
    game.decide(Accused(**SLIDE, by=1))
    assert moments(game, "flag")[0].charge.voters == [2, 3]
    with pytest.raises(InputError, match=cause):
        game.decide(Ruled(**SLIDE, remedy="warn", vote=Ballot(ayes=ayes, noes=noes)))


@pytest.mark.parametrize("truth", [None, ActualPlay(seat=1, card="9S"), ActualPlay(seat=0, card="2H")])
def test_a_correction_accuses_no_one_else(written, truth):
    game = written(HAND)
    game.decide(Corrected(play=BOS_TWO, truth=truth))
    assert not [flag for flag in game.now.result.hands[0].flags if flag.t not in (2, 9)]


def test_a_count_that_people_made_outweighs_the_plays(written):
    game = written(HAND.replace("1 1\n", "1 2\n"))
    game.count(1, lake=1, nertz_left=0)
    game.decide(Corrected(play=BOS_TWO, truth=None))
    assert game.scores()[1] == (11, True)


def test_a_seat_that_the_camera_missed_is_unsure(written):
    game = written(HAND)
    game.decide(Ruled(t=5, seat=3, foul="false_nertz", remedy="deduct", points=3))
    assert game.scores()[-1] == (-3, False)


def test_an_accusation_is_a_question_until_it_is_ruled_on(written):
    game = written(HAND)
    charge = {"t": 3, "seat": 0, "foul": "blocked_card", "card": "3H"}
    game.decide(Accused(**charge, by=1))
    (asked,) = moments(game, "question")
    assert (asked.title, asked.charge.status, asked.piles) == ("Accused: blocked card", "open", ["waste", "lake 0"])
    game.decide(Ruled(**charge, remedy="warn"))
    assert not moments(game, "question")
    told, seen = moments(game, "flag")
    assert (told.charge.status, seen.charge.status) == (Status.UPHELD, Status.OPEN)
    assert (told.charge.entry, seen.charge.entry) == (2, None)
    assert "not from the camera" in told.charge.certainty
    assert "The camera saw" in seen.charge.certainty


def test_an_audit_can_raise_a_flag(written):
    game = written(HAND)
    game.decide(Audited(t=5, seat=1, extra=1))
    assert moments(game, "flag")[0].title == "Mysterious piles"


def test_the_plays_add_up_to_the_score(written):
    game = written(HAND)
    assert sum(moment.play.points for moment in moments(game, "play") if moment.seat == 0) - 26 == game.totals[0]


def test_after_a_swap_a_play_on_another_river_names_the_seat_whose_it_was(written):
    game = written(f"{HAND}12 0 3D waste to 1:R1")
    game.do(SwapSeats, hand=1, seats=(1, 2))
    assert moments(game, "play")[-1].title.endswith("to column 1 of Cy")


@pytest.mark.parametrize(
    ("decision", "hand", "cause"),
    [
        (Ruled(**SLIDE, remedy="warn", vote=Ballot(ayes=(7,), noes=())), 1, "has no vote"),
        (Ruled(**SLIDE, remedy="warn"), 2, "no such hand"),
        (Corrected(play=BOS_TWO, truth=ActualPlay(seat=9, card="2H")), 1, "no such seat"),
        (Corrected(play=SeenPlay(t=20, place=1, card="2H"), truth=None), 1, "changed or removed"),
        (Added(t=2, seat=1, card="2H", to="river", pile=40), 1, "columns at most"),
        (Raced(t=1, seat=0, rival=0, rival_t=2, frame_seconds=0.1), 1, "needs two seats"),
    ],
)
def test_what_names_nothing_in_the_game_is_refused(written, decision, hand, cause):
    game = written(HAND)
    with pytest.raises(InputError, match=cause):
        game.decide(decision, hand=hand)
    with pytest.raises(InputError, match="no such change"):
        game.do(UndoEntry, entry=1)
    assert not game.now.record.log


@pytest.mark.parametrize(
    ("lines", "first", "verdict"),
    [
        ("2.1 0 2H waste to L0", None, "Too close for the camera to tell."),
        ("2.6 0 beaten 2H to L0", 1, "Bo seems to have been first, by about 0.6 s."),
        ("30 0 call doubtful", None, "Too close for the camera to tell."),
    ],
)
def test_a_race_or_a_double_call_has_a_photo_finish(written, lines, first, verdict):
    (race,) = moments(written(f"{HAND}{lines}"), "race")
    assert (race.finish.first, race.text) == (first, verdict)


@pytest.mark.parametrize(
    ("frames", "first", "verdict"),
    [(1, None, "Too close to tell at 25 frames a second."), (3, 0, "Ann was first, by 0.12 s (3 frames).")],
)
def test_people_time_a_race_by_its_frames(written, frames, first, verdict):
    game = written(f"{HAND}2.1 0 2H waste to L0")
    game.decide(Raced(t=2, seat=0, rival=1, rival_t=2 + frames / 25, card="2H", frame_seconds=0.04))
    (race,) = moments(game, "race")
    assert (race.finish.first, race.text) == (first, verdict)


def test_a_dead_heat_is_unsure_until_the_race_is_given_to_one_seat_or_then_the_other(written):
    game = written("1 0 AH nertz to L0\n2 1 2H waste to L0\n2.1 0 2H waste to L0", CASUAL)
    assert game.scores() == [(-22, False), (-25, False)]
    award(game, 0)
    assert game.scores() == [(-22, True), (-26, True)]
    award(game, 1)
    assert game.scores() == [(-23, True), (-25, True)]


def test_a_card_that_is_given_to_the_rival_and_back_leaves_the_scores_as_they_were(written):
    game = written(f"{HAND}1.6 1 beaten AH to L0")
    before = game.scores()
    award(game, 1)
    assert game.totals[:2] == [-23, 12]
    award(game, 0)
    assert game.scores() == before
    assert log_lines(game.now)[-1].text.endswith("of Ann was as first recorded.")


def test_a_race_takes_nothing_from_a_rival_who_laid_its_own_copy_on_another_pile(written):
    game = written(f"{HAND}1.5 1 AH waste to L1")
    game.decide(Raced(t=1, seat=0, rival=1, rival_t=1.2, card="AH", frame_seconds=0.04))
    before = game.scores()
    assert [one.can_be_awarded for one in moments(game, "race")[0].finish.finishers] == [False, False]
    for winner in (0, 1):
        game.do(AwardRace, hand=1, t=1, card="AH", winner=winner, loser=1 - winner)
        assert game.scores() == before


def test_no_seat_is_given_a_card_that_it_has_played_already(written):
    game = written(f"{HAND}20 1 AH waste to L1\n1.6 1 beaten AH to L0")
    assert [one.can_be_awarded for one in moments(game, "race")[0].finish.finishers] == [False, False]
    for decision in (
        Corrected(play=ANNS_ACE, truth=ActualPlay(seat=1, card="AH")),
        Added(t=25, seat=1, card="AH", to="lake"),
    ):
        with pytest.raises(InputError, match="Bo has played the A♥"):
            game.decide(decision)


def test_a_decision_in_mid_hand_follows_the_play_as_the_camera_revises_it(written, session):
    game = written(HAND)
    game.decide(Corrected(play=BOS_TWO, truth=None))
    session.write(revise_hand, game.id, 1, game.account(HAND.replace("2 1 2H", "2.4 1 2H")), Stage.OVER)
    assert game.now.hands[0].plays[1].first.t == 2.4
    assert game.scores()[1] == (10, True)


@pytest.mark.slow
def test_a_count_given_in_live_play_can_be_undone(server, demo_camera, demo_scored):
    demo_camera(server.night).play()
    game_id, counted = server.session.current.id, Counted(seat=0, lake=demo_scored.scores[0].lake + 1)
    server.night.do(CorrectHand(game=game_id, hand=1, counts=[counted], confirmed=True), "guest")
    assert server.session.current.result.hands[0].scores[0].score == demo_scored.scores[0].score + 1
    server.night.do(UndoEntry(game=game_id, entry=len(server.session.current.record.log)))
    assert server.session.current.result.hands[0].scores == demo_scored.scores
