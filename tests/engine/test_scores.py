"""Scores, whole games, and what players like to be told."""

import pytest

from nertz_engine import Count, Game, Hand, Handicap, InputError, Seat, judge_game, parse_game, write_game

TO_50 = {"target": 50}


def scored(*scores, marks="", then=""):
    """A hand in which each seat scores so many points; None sits it out."""
    counts = [
        f"count {seat} lake {max(points, 0)} nertz {max(-points, 0) // 2}"
        for seat, points in enumerate(scores)
        if points is not None
    ]
    return f"hand {marks}; {'; '.join(counts)}; {then};"


@pytest.mark.parametrize(
    ("options", "scores"),
    [
        ({}, [20, 1]),
        ({"rules": "nna"}, [30, 1]),
        ({"nertz_card": -1}, [20, 7]),
        ({"lake_card": 2, "call_bonus": 25}, [65, 14]),
        ({"king_bonus": 5}, [30, 1]),
    ],
)
def test_a_hand_is_scored_by_the_rules(hand, options, scores):
    result = hand("60 0 call; count 0 lake 20 nertz 0 kings 2; count 1 lake 13 nertz 6", **options)
    assert [score.score for score in result.scores] == scores


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("count 0 lake 60", "a deck has 52 cards"),
        ("count 0 lake 45 nertz 8", "that makes 53"),
        ("count 0 lake 5 nertz 31", "a Nertz pile of 13 cannot have 31"),
        ("count 0 lake 9 nertz 0 kings 5", "4 kings"),
        ("count 0 lake 1 nertz 0 kings 2", "more kings than cards"),
        ("count 0 points 53", "from -26 to 52"),
        ("count 0 points -27", "from -26 to 52"),
    ],
)
def test_a_count_that_no_deal_could_give_is_asked_again(hand, lines, reason):
    result = hand(lines)
    (question,) = result.questions
    assert (result.scores[0].sure, question.seat) == (False, 0)
    assert reason in question.text


@pytest.mark.parametrize(
    "lines",
    [
        "count 0 lake 39 nertz 13",
        "deal 0 counted 14; count 0 lake 0 nertz 14",
        "count 0 points 52",
        "count 0 points -26",
    ],
)
def test_a_count_at_the_limit_is_sure(hand, lines):
    assert hand(lines).scores[0].sure


def test_kings_are_counted_from_the_plays(hand):
    assert hand("1 seen L1 QH; 2 0 KH R4 to L1; 3 dead L1", king_bonus=10).scores[0].score == 1 + 10 - 26


def test_handicaps_are_per_seat(hand):
    result = hand("deal 0 stream 5H; 1 0 turn 5H; 2 1 turn by 1", handicaps=(Handicap(0, 10, 1),))
    assert [score.nertz_left for score in result.scores] == [10, 13]
    assert [flag.seat for flag in result.flags] == [1]


@pytest.mark.parametrize(
    ("hands", "options", "totals", "winner", "outcome"),
    [
        (scored(50, 20) + scored(49, -4), {}, [99, 16], None, "First to 100"),
        (scored(50, 20) + scored(50, -4), {}, [100, 16], 0, "Seat 0 wins with 100."),
        (scored(50, 20) + scored(50, -4), {"rules": "nna"}, [100, 16], None, "First to 150"),
        (scored(30, 25) + scored(25, 32), TO_50, [55, 57], 1, "wins with 57"),
        (scored(30, 29) + scored(30, 29) + scored(40, 42), {}, [100, 100], 0, "on hands won"),
        (scored(30, 20) + scored(20, 30), TO_50, [50, 50], None, "play another hand"),
        (scored(30, 20) + scored(20, 30) + scored(1, 2), TO_50, [51, 52], 1, "wins with 52"),
        (scored(52, 0, marks="warm_up") + scored(5, 6), TO_50, [5, 6], None, "First to"),
        (scored(52, 0, then="ruling 0 0 void") + scored(5, 6), TO_50, [5, 6], None, "First to"),
        (scored(52, 0, then="ruling 0 0 void; undo 0 0"), TO_50, [52, 0], 0, "wins"),
        (scored(50, 0) + scored(0, 52), TO_50, [50, 0], 0, "wins with 50"),
        (scored(52, 0), TO_50 | {"hands": 2}, [52, 0], None, "after hand 2"),
        (scored(3, 0) + scored(0, 5), {"hands": 2}, [3, 5], 1, "wins with 5"),
        (scored(10, 20) + scored(10, 20, 30), {}, [20, 40, 30], None, "First to"),
        (scored(50, 20, 10) + scored(None, 5, 6), {"hands": 2}, [50, 25, 16], 1, "wins with 25"),
        (scored(50, 0, then="count 0 lake 50 nertz 0 lake_between 49 50"), TO_50, [50, 0], None, "settle"),
        (scored(49, 0, then="count 0 lake 49 nertz 0 lake_between 49 50"), TO_50, [49, 0], None, "may have reached"),
        (scored(51, 0, then="count 1 lake 50 nertz 0 lake_between 50 52"), TO_50, [51, 50], None, "settle"),
        (scored(51, 0, then="count 1 lake 0 nertz 0 unsure"), TO_50, [51, 0], None, "settle"),
        (scored(51, 0, then="count 1 lake 0 nertz 0 lake_between 0 3"), TO_50, [51, 0], 0, "wins"),
    ],
)
def test_a_game(game, hands, options, totals, winner, outcome):
    result = game(hands, **options)
    assert [standing.total for standing in result.standings[: len(totals)]] == totals
    assert result.winner == winner
    assert outcome in result.outcome


def test_the_highest_score_wins_a_hand_whoever_called(game):
    assert game(scored(5, 9, then="60 0 call")).hands[0].winners == (1,)


@pytest.mark.parametrize(("rules", "marks", "notes"), [("nna", "", 1), ("nna", "warm_up", 0), ("casual", "", 0)])
def test_a_missing_warm_up_is_noted(game, rules, marks, notes):
    assert len(game(scored(1, 2, marks=marks), rules).hands[0].notes) == notes


def test_a_seat_that_the_game_lacks_is_refused():
    with pytest.raises(InputError, match="seat 2"):
        judge_game(Game((Seat(), Seat()), (Hand(counts=(Count(2),)),)))


HEARTS = "deal 0 river 2H 3H 4H 5H;"


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ("1 0 beaten AS to L1", ["burned"]),
        ("deal 0 nertz AH; 5 0 AH nertz to L1", []),
        ("deal 0 nertz AH; 5 0 turn", ["missed_play"]),
        ("1 1 AS waste to L1; 9 1 2S waste to L1", ["missed_play"]),
        ("1 1 AS waste to L1; 2 1 2S waste to L1; 9 1 turn", []),
        ("deal 0 stream 2C 3C AD; 1 0 turn; 5 0 turn", ["missed_play"]),
        (f"{HEARTS} 1 0 AH waste + 2H R1 + 3H R2 to L1", []),
        (f"{HEARTS} 1 0 AH waste + 2H R1 + 3H R2 + 4H R3 to L1", ["mega_stack"]),
        (f"{HEARTS} 1 0 AH waste + 2H R1 + 3H R2 + 5H R4 to L1", []),
        (f"{HEARTS} 1 0 AH waste + 2H R1 + 3H R2 + 4H R3 + 5H R4 + 6H nertz to L1", ["stack_of_the_century"]),
        ("deal 0 river AC AD AH AS nertz 2H", ["perfect_white_horse"]),
        ("deal 0 river AC 9C 8D 7S nertz 2C", ["white_horse"]),
        ("deal 0 river AC 9C 8D KS nertz 2C", []),
        ("deal 0 river AC 9C 8D 8H nertz 2C", []),
    ],
)
def test_highlights(hand, lines, told):
    assert [h.kind for h in hand(lines).highlights if h.seat == 0 and h.kind != "set_back"] == told


@pytest.mark.parametrize(
    ("hands", "told"),
    [
        (scored(10, -4, -2, then="30 0 call"), [(0, "quick_nertz"), (1, "set_back"), (2, "set_back")]),
        (scored(10, -4, 2, then="30 0 call"), [(1, "set_back")]),
        (scored(10, 50, then="30 0 call"), [(0, "meaningless_nertz")]),
        (scored(50, 10, then="30 0 call"), []),
    ],
)
def test_highlights_of_the_score(game, hands, told):
    assert [(h.seat, h.kind) for h in game(hands, **TO_50).hands[0].highlights] == told


def test_plays_a_minute(hand):
    result = hand("20 0 AH nertz to L1; 40 0 2H nertz to L1", marks="start 10")
    assert [score.plays_a_minute for score in result.scores] == [4, 0]


@pytest.mark.parametrize(("rules", "noted"), [("nna", [False, False, True]), ("casual", [False] * 3)])
def test_shady_play_is_a_note_and_never_a_flag(game, rules, noted):
    hands = game(scored(10, -4, then="30 0 call") * 3, rules).hands
    assert [any("shady" in note.text for note in hand.notes) for hand in hands] == noted
    assert not any(hand.flags for hand in hands)


def test_a_habit_of_false_calls_is_noted(game):
    hands = game("hand; deal 0 river 9C 8D 2S KH; 1 0 8H nertz to R1; 1 0 accused illegal_river by 1;" * 3).hands
    assert [any("3 false calls" in note.text for note in hand.notes) for hand in hands] == [False, False, True]


def test_a_head_start_and_a_score_given_as_one_number_count_towards_the_win():
    text = "nertz 2\nrules nna\nhandicap 1 head_start 145\nseat 0\nseat 1\nhand partial\n"
    game = parse_game(f"{text}60 1 call\ncount 0 points 20\ncount 1 points -4")
    result = judge_game(game)
    assert ([standing.total for standing in result.standings], result.winner) == ([20, 151], 1)
    assert parse_game(write_game(game)) == game
