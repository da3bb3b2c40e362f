"""A hand's counts, its caller and its mark."""

from dataclasses import replace

import pytest

from nertz_engine import NNA, InputError
from nertzcam.record import Stage
from nertzcam.record.changes import Counted
from nertzcam.review.log_lines import log_lines
from nertzcam.server.game_view import view_game
from nertzcam.session.hands import CorrectHand
from nertzcam.session.people import AddPerson, EditPerson
from nertzcam.session.reports import revise_hand, stop_watching
from nertzcam.session.rules import ChooseRules

SEEN = """
30 1 call doubtful
30 question caller
count 0 lake 7 nertz 3 lake_between 7 8
count 1 lake 12 nertz 0 unsure
"""
ONE_CARD_IN_DOUBT = """
30 1 call doubtful
30 0 question lake
count 0 lake 7 nertz 3 lake_between 7 8
count 1 lake 12 nertz 0 lake_between 11 12
"""


@pytest.fixture
def seen(session, scripted):
    def seen(lines=SEEN, stage=Stage.OVER, **game):
        (game := scripted.start(session, **game)).see(lines, stage)
        return game

    return seen


def shown(game):
    return view_game(game.now, False).hands[-1]


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([], [(1, False), (12, False)]),
        ([(0, {"lake": 8})], [(2, True), (12, False)]),
        ([(1, {"lake": 11})], [(1, False), (11, False)]),
        ([(1, {"lake": 11, "nertz_left": 0})], [(1, False), (11, True)]),
        ([(0, {"lake": 8}), (0, {"lake": 9})], [(3, True), (12, False)]),
    ],
)
def test_a_count_settles_only_what_it_states(seen, counts, expected):
    game = seen()
    for seat, count in counts:
        game.count(seat, **count)
    assert game.scores() == expected
    assert game.now.record.hands[0].account == game.account(SEEN)


@pytest.mark.parametrize(
    ("lines", "seat", "lake", "expected"),
    [
        (ONE_CARD_IN_DOUBT, 0, 8, [(2, True), (11, True)]),
        (ONE_CARD_IN_DOUBT, 0, 7, [(1, True), (12, True)]),
        (ONE_CARD_IN_DOUBT, 1, 11, [(2, True), (11, True)]),
        (ONE_CARD_IN_DOUBT, 0, 9, [(3, True), (12, False)]),
        (f"{ONE_CARD_IN_DOUBT}30 1 question lake", 0, 8, [(2, True), (12, False)]),
    ],
    ids=[
        "its card",
        "not its card",
        "the seat that was not asked",
        "a count not foreseen",
        "doubts that are not linked",
    ],
)
def test_with_no_camera_running_a_count_settles_the_other_seat_in_doubt_over_a_card(seen, lines, seat, lake, expected):
    game = seen(lines)
    game.count(seat, lake=lake)
    assert game.scores() == expected
    assert bool(game.now.result.hands[0].questions) != all(sure for _, sure in expected)
    game.undo()
    assert game.scores() == [(1, False), (12, False)]


def test_counts_no_longer_hold_once_play_goes_on(seen, session):
    game = seen(stage=Stage.CALLED)
    game.count(0, lake=8)
    for stage in (Stage.PLAYING, Stage.CALLED):
        session.write(revise_hand, game.id, 1, game.account(SEEN), stage)
    assert game.scores() == [(1, False), (12, False)]
    assert [line.effect for line in log_lines(game.now)] == ["lapsed"]


@pytest.mark.parametrize(("callers", "bonuses"), [((0,), [10, 0]), ((0, 1), [5, 5]), ((), [0, 0])])
def test_naming_the_caller_moves_the_bonus_and_ends_the_question(seen, callers, bonuses):
    game = seen(rules=NNA)
    game.correct(counts=[Counted(seat=0, nertz_left=0)], callers=callers)
    (hand,) = game.now.result.hands
    assert [score.bonus for score in hand.scores] == bonuses
    assert not game.now.hands[0].asks_who_called
    assert not hand.flags


def test_naming_the_caller_leaves_an_earlier_premature_call_and_the_plays_after_it(seen):
    game = seen(
        "5 1 call\n9 1 AH nertz to L0\n12 0 2H waste to L0\n30 1 call doubtful\ncount 0 nertz 0\ncount 1 nertz 0"
    )
    game.correct(callers=[0])
    (hand,) = game.now.result.hands
    assert (hand.callers, hand.call_t, [flag.kind for flag in hand.flags]) == ((0,), 30, ["premature_nertz"])
    assert game.totals == [1, 1]


def test_a_typed_caller_with_a_card_left_is_asked_about_and_not_asked_to_count(session, scripted):
    game = scripted.start(session, rules=replace(NNA, target=20))
    game.type_in((30, 1), (25, 0), callers=[0])
    hand = shown(game)
    assert [question.text for question in hand.questions] == [
        "Who called? A seat with cards left in its Nertz pile cannot have called."
    ]
    assert hand.may_have_called == [1]
    game.correct(callers=[1])
    assert (game.scores(), game.now.result.winner) == ([(28, True), (35, True)], 1)


@pytest.mark.parametrize(("callers", "score"), [([1], 22), ([], 12)])
def test_a_seat_corrected_to_none_left_in_a_hand_with_no_call_raises_the_question(session, scripted, callers, score):
    game = scripted.start(session, rules=NNA)
    game.type_in((7, 3), (12, 1), callers=[])
    assert not shown(game).questions
    game.count(1, nertz_left=0)
    assert shown(game).questions
    assert game.scores()[1] == (12, False)
    game.correct(callers=callers)
    assert (game.scores()[1], shown(game).questions) == ((score, True), [])


@pytest.mark.parametrize(
    ("counts", "cause"), [((5, 31), "pile of 13 cannot have 31"), ((52, 13), "52 cards"), ((52, 52), "13")]
)
def test_a_count_that_no_deal_could_give_is_refused(seen, counts, cause):
    game = seen()
    before = game.now
    with pytest.raises(InputError, match=f"The count of Bo cannot be right.*{cause}"):
        game.type_in((9, 0), counts)
    with pytest.raises(InputError, match=cause):
        game.count(1, lake=counts[0], nertz_left=counts[1])
    assert game.now is before


def test_a_player_who_was_left_out_is_added_to_a_hand(seen):
    game = seen(players=("Ann", "Bo", "Cy"))
    with pytest.raises(InputError, match="give both"):
        game.count(2, lake=9)
    game.correct(counts=[Counted(seat=2, lake=9, nertz_left=2), Counted(seat=3, lake=4, nertz_left=1)], newcomer=["Di"])
    assert (game.totals, game.now.seats[3].players) == ([1, 12, 5, 2], ("Di",))
    game.undo()
    assert game.now.hands[0].seats == [0, 1]


def test_a_newcomer_brings_a_head_start(seen):
    game = seen()
    game.do(AddPerson, person="Di", name="Di")
    game.do(EditPerson, person="Di", handicap={"head_start": 20})
    game.correct(counts=[Counted(seat=2, lake=4, nertz_left=1)], newcomer=["Di"])
    assert game.totals == [1, 12, 22]


def test_the_log_leaves_the_name_of_house_rules_as_it_was_typed(seen):
    game = seen()
    game.do(ChooseRules, base="casual", name="lake AS seat 1", settings={"target": 77}, confirmed=True)
    assert "lake AS seat 1" in log_lines(game.now)[-1].text


@pytest.mark.parametrize("mark", ["warm_up", "void"])
def test_a_mark_takes_a_hand_out_of_the_totals_until_it_is_lifted(seen, mark):
    game = seen()
    game.correct(mark=mark)
    assert game.totals == [0, 0]
    game.correct(mark="counts")
    assert game.totals == [1, 12]


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_mark_for_the_next_hand_leaves_the_last_alone(seen, has_begun):
    game = seen()
    if has_begun:
        game.see(SEEN)
    game.correct(2, mark="void")
    if not has_begun:
        game.see(SEEN)
    assert [hand.mark for hand in game.now.hands] == ["counts", "void"]


def test_a_hand_in_play_is_not_scored_and_takes_no_counts(seen):
    game = seen()
    game.see(SEEN, Stage.PLAYING)
    assert game.totals == [1, 12]
    with pytest.raises(InputError, match="still being played"):
        game.count(0, hand=2, lake=1)


def test_a_hand_cut_short_counts_only_if_someone_says_so(seen, session):
    game = seen()
    game.see(SEEN, Stage.PLAYING)
    session.write(stop_watching)
    assert game.totals == [1, 12]
    game.correct(2, mark="counts")
    assert game.totals == [2, 24]


def test_a_typed_hand_is_sure_and_goes_whole_when_undone(seen):
    game = seen()
    game.type_in((20, 0), (2, 9))
    assert game.scores(2) == [(20, True), (-16, True)]
    assert game.now.result.hands[1].callers == (0,)
    game.undo()
    assert len(game.now.hands) == 1


def test_a_hand_typed_after_the_call_closes_the_one_on_the_table(seen, session):
    game = seen(stage=Stage.CALLED)
    game.type_in((20, 0), (2, 9))
    session.write(revise_hand, game.id, 1, game.account(SEEN), Stage.PLAYING)
    assert [hand.stage for hand in game.now.hands] == [Stage.OVER, Stage.OVER]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"counts": [Counted(seat=2, lake=1, nertz_left=1)]}, "no such seat"),
        ({"counts": [Counted(seat=0)] * 2}, "counted twice"),
        ({"callers": [5]}, "no such seat"),
    ],
)
def test_one_bad_part_refuses_the_whole_command(seen, bad, cause):
    game = seen()
    with pytest.raises(InputError, match=cause):
        game.do(CorrectHand, hand=1, mark="void", **bad)
    assert not game.now.record.log
