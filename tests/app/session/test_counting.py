"""Everyone enters their own part of a hand, from their own phone."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from nertz_engine import CASUAL, NNA, InputError, judge_game, parse_game, write_game
from nertzcam.record.changes import Added, Ruled
from nertzcam.record.counts import forced_counts
from nertzcam.server.game_view import view_game
from nertzcam.session import UnconfirmedError
from nertzcam.session.hands import CorrectHand


@pytest.fixture
def game(session, scripted):
    return scripted.start(session, ("Ann", "Bo", "Cy"), replace(NNA, name="house", target=30))


def out(game, seat, lake):
    game.correct(counts=[{"seat": seat, "lake": lake, "nertz_left": 0}], claims=[seat])


def asked(game):
    return [question.text for question in view_game(game.now, False).hands[0].questions]


def test_counts_sent_at_once_all_hold_and_no_one_wins_until_the_last_is_in(game):
    with ThreadPoolExecutor() as phones:
        sent = [phones.submit(game.count, 0, lake=35, nertz_left=1), phones.submit(game.count, 1, points=-7)]
    assert [one.result() for one in sent] == [None, None]
    assert (game.scores(), game.now.is_won) == ([(33, True), (-7, True), (0, False)], False)
    assert [asked.seat for asked in game.now.hands[0].questions] == [2]
    game.correct(counts=[{"seat": 2, "points": 12}], claims=[2])
    assert (game.totals, game.now.result.winner) == ([33, -7, 22], 0)
    assert (game.now.result.hands[0].notes[1:], game.now.hands[0].questions) == ((), ())


def test_one_score_and_two_counts_each_replace_the_other(game):
    game.count(0, lake=9, nertz_left=1)
    game.count(0, points=5)
    assert game.scores()[0] == (5, True)
    game.count(0, lake=2, nertz_left=1)
    assert game.scores()[0] == (0, True)
    game.undo()
    assert game.scores()[0] == (5, True)


@pytest.mark.parametrize("points", [300, 53, -27, -90])
def test_a_score_that_no_deal_could_give_is_refused(game, points):
    with pytest.raises(InputError, match=r"The count of Ann cannot be right.*from -26 to 52"):
        game.count(0, points=points)


def test_one_score_overrules_the_camera_takes_a_penalty_and_is_exported(session, scripted):
    (game := scripted.start(session)).see("1 0 AH nertz to L0\n30 1 call doubtful\ncount 1 lake 12 nertz 0")
    game.count(0, points=-4)
    game.decide(Ruled(t=1, seat=0, foul="other", remedy="deduct", points=3))
    assert game.totals == [-7, 12]
    written = write_game(game.now.result.game)
    assert [standing.total for standing in judge_game(parse_game(written)).standings] == [-7, 12]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize(("callers", "totals"), [([0], [32, 21, 1]), ([1], [22, 31, 1]), ([0, 1], [27, 26, 1])])
def test_two_seats_that_claim_the_call_are_asked_who_was_first(game, order, callers, totals):
    game.count(2, lake=5, nertz_left=2)
    for seat in order:
        out(game, seat, 22 - seat)
    assert ([sure for _, sure in game.scores()], game.now.is_won) == ([False, False, True], False)
    assert asked(game) == ["Who called first, Ann or Bo? More than one Nertz pile may have been empty."]
    game.correct(callers=callers)
    assert (game.scores(), asked(game)) == ([(total, True) for total in totals], [])


def test_a_claim_that_is_withdrawn_or_repeated_asks_nothing(game):
    game.count(2, lake=5, nertz_left=2)
    out(game, 0, 13)
    out(game, 0, 13)
    game.correct(counts=[{"seat": 1, "lake": 14, "nertz_left": 0}], claims=[1], disclaims=[0])
    assert (game.scores(), asked(game)) == ([(13, True), (24, True), (1, True)], [])


def test_someone_who_did_not_play_is_taken_out_and_can_be_put_back(game):
    out(game, 0, 25)
    game.count(1, lake=4, nertz_left=1)
    game.correct(left_out=[2])
    assert (game.now.hands[0].seats, game.totals, game.now.result.winner) == ([0, 1], [35, 2, 0], 0)
    game.count(2, lake=6, nertz_left=1)
    assert game.totals == [35, 2, 4]
    with pytest.raises(InputError, match="no one in the hand"):
        game.correct(left_out=[0, 1, 2])


def test_a_seat_that_has_a_play_is_in_the_hand(game):
    game.see("deal 1 river 9C 8D 2S KH\n1 0 AH nertz to L0")
    with pytest.raises(InputError, match="Ann has plays"):
        game.correct(left_out=[0])
    game.correct(left_out=[1])
    assert game.now.hands[0].seats == [0]
    game.decide(Added(t=2, seat=1, card="2H", origin="nertz", to="lake", pile=0))
    assert game.now.hands[0].seats == [0, 1]


THREE_CARDS = "1 0 AH waste to L0\n2 0 2H waste to L0\n3 1 3H waste to L0\n30 1 call doubtful\ncount 1 lake 1 nertz 0\n"


@pytest.mark.parametrize(
    ("doubts", "lakes", "total"),
    [
        ("", {0: 12}, 13),
        ("", {0: 1}, 2),
        ("", {0: 2}, None),
        ("", {0: 1, 1: 2}, None),
        ("count 0 lake_between 2 3", {0: 3}, None),
        ("count 0 lake_between 2 3", {0: 4}, 5),
        ("count 0 unsure", {0: 12}, None),
    ],
    ids=["too many", "too few", "as seen", "a card changes owner", "foreseen", "not foreseen", "the camera is unsure"],
)
def test_counts_that_do_not_fill_the_lake_are_saved_only_if_people_insist(session, scripted, doubts, lakes, total):
    (game := scripted.start(session, rules=CASUAL)).see(THREE_CARDS + doubts)
    counts = [{"seat": seat, "lake": lake} for seat, lake in lakes.items()]
    if total:
        with pytest.raises(UnconfirmedError, match=f"put {total} cards in the middle, where the camera saw 3"):
            game.do(CorrectHand, hand=1, counts=counts)
        assert not game.now.record.log
    game.do(CorrectHand, hand=1, counts=counts, confirmed=bool(total))
    scores = view_game(game.now, False).hands[0].scores
    assert {score.seat: score.lake for score in scores if score.rests_on == "typed"} == lakes


def test_cards_that_were_laid_out_give_the_size_of_the_lake_whatever_plays_were_seen(game):
    game.see("1 0 AH waste to L0\ncount 0 lake 9 nertz 1 laid_out\ncount 1 lake 4 nertz 2 laid_out")
    with pytest.raises(UnconfirmedError, match="put 12 cards in the lake, where the camera saw 13"):
        game.do(CorrectHand, hand=1, counts=[{"seat": 0, "lake": 8}])


def test_a_count_that_is_saved_unchanged_no_longer_follows_the_plays(session, scripted):
    (game := scripted.start(session)).see(THREE_CARDS)
    game.count(0, lake=2, nertz_left=13)
    game.decide(Added(t=4, seat=0, card="4H", origin="nertz", to="lake", pile=0))
    assert game.scores()[0] == (-24, True)


@pytest.mark.parametrize(
    ("cards", "settled"), [(7, {1: 3, 4: 4}), (8, {}), (10, {1: 4, 4: 6}), (6, {}), (11, {})], ids=str
)
def test_ranges_and_a_total_settle_only_what_they_force(cards, settled):
    assert forced_counts({1: (3, 4), 4: (4, 6)}, cards) == settled
