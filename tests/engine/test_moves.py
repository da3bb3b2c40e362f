"""Each rule of play, kept and broken. Unless a row deals its own, seat 0's river is 9C 8D 2S KH."""

import pytest

from nertz_engine import CASUAL, Card, Column, Deal, Foul, InputError, Lake, Pile, Play, Stack
from nertz_engine.table import Table

LEGAL, ILLEGAL, UNKNOWN = "legal", "illegal", "unknown"
SLOT = "deal 0 river 9C 8D - KH;"
STREAM = "deal 0 stream 2C 3C AD 4C 5C 7S 6C 7C 8C;"
STUCK = "1 0 burn; 2 1 burn; 20 0 burn; 21 1 burn; 40 0 burn; 41 1 burn;"

LAKE = [
    ("1 0 AH nertz to L1", {}, LEGAL, None),
    ("1 0 2H nertz to L1", {}, ILLEGAL, "illegal_lake"),
    ("1 1 AS waste to L1; 2 0 2S R3 to L1", {}, LEGAL, None),
    ("1 1 AC waste to L1; 2 0 2S R3 to L1", {}, ILLEGAL, "illegal_lake"),
    ("1 1 AS waste to L1; 2 0 3S waste to L1", {}, ILLEGAL, "illegal_lake"),
    ("1 1 AS waste to L1; 2 0 AS waste to L1", {}, ILLEGAL, "illegal_lake"),
    ("1 seen L1 KS; 2 0 AS waste to L1", {}, ILLEGAL, "illegal_lake"),
    ("1 1 AS waste to L1; 1.1 0 beaten AS to L1", {}, LEGAL, None),
    ("1 1 AS waste to L1; 1.2 0 AS waste to L1", {}, UNKNOWN, "dead_heat"),
    ("1 1 AS waste to L1; 1.2 0 AS waste to L1", {"lake_dead_heat": "both"}, LEGAL, "dead_heat"),
    ("1 1 AS waste to L1; 1.1 0 AS waste to L1; 2 0 2S R3 to L1", {}, LEGAL, None),
    ("1 seen L1 QS; 2 0 KS waste to L1; 3 dead L1", {}, LEGAL, "dead_pile"),
    ("1 seen L1 QS; 3 dead L1", {}, UNKNOWN, None),
]
RIVER = [
    ("1 0 8H nertz to R1", {}, LEGAL, None),
    ("1 0 8S nertz to R1", {}, ILLEGAL, "illegal_river"),
    ("1 0 7H nertz to R1", {}, ILLEGAL, "illegal_river"),
    ("1 0 10H nertz to R1", {}, ILLEGAL, "illegal_river"),
    ("1 0 AH nertz to R3", {}, ILLEGAL, "illegal_river"),
    (f"{SLOT} 1 0 5H waste to R3", {}, LEGAL, None),
    ("1 0 8D R2 to R1", {}, LEGAL, "column_move"),
    ("1 0 7S nertz to R2; 2 0 8D 7S R2 to R1", {}, LEGAL, "column_move"),
    ("1 0 7S nertz to R2; 2 0 8D 7S R2 to R4", {}, ILLEGAL, "illegal_river"),
    ("deal 0 river 9C/8D/7S 8H 2S KH; 1 0 7S R1 to R2", {}, LEGAL, "column_move"),
    ("deal 0 river 9C/8D/7S - 2S KH; 1 0 8D 7S R1 to R2", {}, LEGAL, "column_move"),
    ("1 0 8H nertz to 0:R1", {}, LEGAL, None),
    ("1 0 8H nertz to 1:R1", {}, ILLEGAL, "other_river"),
    ("1 0 QC 1:R3 to R4", {}, ILLEGAL, "other_river"),
]
BEHIND = [
    ("1 0 10H nertz to behind R1", {}, ILLEGAL, "slide_under"),
    ("1 0 4H nertz to behind R1", {}, ILLEGAL, "slide_under"),
    (f"{SLOT} 1 0 10H nertz to behind R1", {}, LEGAL, "method_transfer"),
    (f"{SLOT} 1 0 10S nertz to behind R1", {}, ILLEGAL, "illegal_river"),
    ("deal 0 river 9C/8D 5D - KH; 1 0 10H nertz to behind R1", {}, LEGAL, "method_transfer"),
    ("deal 0 river 9C/8D 5D - KH; 1 0 9S nertz to behind R1", {}, ILLEGAL, "illegal_river"),
    ("1 0 9C R1 to behind R2", {}, LEGAL, "method_transfer"),
    ("1 0 9C 0:R1 to behind R2", {}, LEGAL, "method_transfer"),
    ("deal 0 river 10H/9C 8D 2S KH; 1 0 9C R1 to behind R2", {}, ILLEGAL, "slide_under"),
    ("deal 0 river 10H/9C 8D 2S KH; 1 0 10H 9C R1 to behind R2", {}, LEGAL, "method_transfer"),
    ("1 0 8D R2 to R1; 2 0 10H nertz to behind R1", {}, LEGAL, "method_transfer"),
    (f"{SLOT} 1 0 5H waste to R3; 2 0 10H nertz to behind R1", {}, ILLEGAL, "slide_under"),
    (f"{SLOT} 1 0 10H nertz to behind R1; 2 0 JS nertz to behind R1", {}, LEGAL, "method_transfer"),
    ("deal 0 river 9C 8D 2S KH -; 1 0 10H nertz to behind R1", {"columns": 5}, LEGAL, "method_transfer"),
    ("1 0 10H nertz to behind R1", {"slide_behind": "always"}, LEGAL, "method_transfer"),
    ("1 0 10S nertz to behind R1", {"slide_behind": "always"}, ILLEGAL, "illegal_river"),
    (f"{SLOT} 1 0 10H nertz to behind R1", {"slide_behind": "never"}, ILLEGAL, "slide_under"),
]
BLOCKED = [
    ("deal 0 nertz AH AS; 1 0 AH nertz to L1; 2 0 AS nertz to L2", {}, LEGAL, None),
    ("deal 0 nertz 5H AS; 1 0 AS nertz to L1", {}, ILLEGAL, "blocked_card"),
    ("deal 0 river 2S/3D 8D 9C KH; 1 seen L1 AS; 2 0 2S R1 to L1", {}, ILLEGAL, "blocked_card"),
    (f"{STREAM} 1 0 turn; 2 0 AD waste to L1", {}, LEGAL, None),
    (f"{STREAM} 1 0 turn; 2 0 turn; 3 0 AD waste to L1", {}, ILLEGAL, "blocked_card"),
    ("1 0 AD stream to L1", {}, ILLEGAL, "blocked_card"),
    ("1 0 8H 7S waste to R1", {}, ILLEGAL, "blocked_card"),
    ("1 0 AD R1 to L1", {}, UNKNOWN, "blocked_card"),
]
STACKS = [
    ("1 0 AS nertz + 2S R3 + 3S waste to L1", {}, LEGAL, "stack"),
    ("1 0 AS nertz + 2S R3 to L1", {"stacking": False}, ILLEGAL, "illegal_stack"),
    ("1 0 AS nertz + 3S waste to L1", {}, ILLEGAL, "illegal_lake"),
    ("1 0 AH waste + 2H waste to L1", {}, ILLEGAL, "illegal_stack"),
    ("1 0 AH 2H nertz to L1", {}, ILLEGAL, "illegal_stack"),
    ("deal 0 river 3H/2S 3D 9C KH; 1 seen L1 AH; 2 0 2H nertz + 3H R1 to L1", {}, ILLEGAL, "illegal_stack"),
    ("deal 0 river 3H/2S 3D 9C KH; 1 seen L1 AH; 2 0 2S R1 to R2; 3 0 2H nertz + 3H R1 to L1", {}, LEGAL, "stack"),
]
STREAMS = [
    (f"{STREAM} 1 0 turn AD; 2 0 turn 7S", {}, LEGAL, None),
    (f"{STREAM} 1 0 turn AD; 2 0 turn 8C", {}, ILLEGAL, "stream_order"),
    (f"{STREAM} 1 0 turn by 2", {}, ILLEGAL, "stream_order"),
    (f"{STREAM} 1 0 turn 2C", {"stream_turn": 1}, LEGAL, None),
    (STREAM + "1 0 turn;" * 11 + "2 0 turn by 2; 3 0 turn_over; 4 0 turn AD", {}, LEGAL, None),
    (STREAM + "1 0 turn;" * 12 + "4 0 turn AD", {}, LEGAL, None),
    ("1 0 turn 5H;" + "2 0 turn;" * 11 + "4 0 turn 6H", {}, ILLEGAL, "stream_order"),
    ("1 0 turn; 2 0 turn_over", {}, ILLEGAL, "stream_order"),
    ("1 0 turn; 2 0 take_back", {}, ILLEGAL, "turn_taken_back"),
    (f"{STREAM} 1 0 turn; 2 0 take_back; 3 0 turn AD", {}, LEGAL, None),
]
BURNS = [
    ("1 1 burn; 2 0 burn", {}, LEGAL, "stream_burn"),
    (f"{STREAM} 1 1 burn; 2 0 burn; 3 0 turn 4C", {}, LEGAL, None),
    (f"{STREAM} 1 1 burn; 2 0 burn; 3 0 AD waste to L1", {}, LEGAL, None),
    ("1 0 burn", {}, ILLEGAL, "burning_alone"),
    ("1 1 burn; 60 0 burn", {}, ILLEGAL, "burning_alone"),
    ("1 0 burn", {"burn_alone": True}, LEGAL, "stream_burn"),
    (f"{STUCK} 60 1 burn nertz; 61 0 burn nertz", {"rules": "nna"}, LEGAL, "nertz_burn"),
    (f"{STUCK} 50 0 8H waste to R1; 60 1 burn nertz; 61 0 burn nertz", {"rules": "nna"}, UNKNOWN, "nertz_burn"),
    (f"{STUCK} 60 1 burn nertz; 61 0 burn nertz", {}, UNKNOWN, "nertz_burn"),
    (f"{STUCK} 61 0 burn nertz", {"rules": "nna"}, ILLEGAL, "burning_alone"),
    ("deal 0 nertz 5H AS; 1 1 burn nertz; 2 0 burn nertz; 3 0 AS nertz to L1", {}, LEGAL, None),
]


@pytest.mark.parametrize(
    ("lines", "options", "verdict", "kind"), LAKE + RIVER + BEHIND + BLOCKED + STACKS + STREAMS + BURNS
)
def test_verdict_on_the_last_move(hand, lines, options, verdict, kind):
    result = hand(lines, **options)
    last = result.judged[-1]
    assert (last.judgement.verdict, last.judgement.kind) == (verdict, kind)
    assert [flag.kind for flag in result.flags if flag.t == last.event.t] == ([kind] if verdict == ILLEGAL else [])


def test_a_flag_gives_the_evidence_and_the_rule(hand):
    (flag,) = hand("4.5 0 10H nertz to behind R1").flags
    assert (flag.t, flag.seat, flag.card) == (4.5, 0, Card.parse("10H"))
    assert flag.reason == "The 10H was slid behind column 1 with no slot open: the columns showed 9C, 8D, 2S, KH."
    assert "slot" in flag.kind.rule


def test_every_foul_has_a_rule_of_its_own():
    assert len({foul.rule for foul in Foul}) == len({foul.label for foul in Foul}) == len(Foul)


def test_a_wrong_card_in_a_stack_is_the_one_named(hand):
    assert hand("1 0 AS nertz + 2S R3 + 3C waste to L1").flags[0].card == Card.parse("3C")


def test_an_illegal_card_counts_where_it_lies(hand):
    score = hand("1 0 5H nertz to L1").scores[0]
    assert (score.lake, score.nertz_left, score.score) == (1, 12, -23)


def test_a_card_on_another_river_still_scores_for_its_own_deck(hand):
    result = hand("1 0 8H nertz to 1:R1; 2 seen L1 7H; 3 1 8H R1 to L1")
    assert [score.lake for score in result.scores] == [1, 0]


@pytest.mark.parametrize(
    "lines",
    [
        "1 1 AH waste to L1; 2 0 2D waste to L1; 3 1 2H waste to L1; 4 1 3H waste to L1",
        "1 1 AH waste to L1; 2 0 2D waste to L1; 3 1 3H waste to L1; 4 1 4H waste to L1",
        "1 1 AH waste to L1; 2 0 2D waste to L1; 3 1 3D waste to L1; 4 1 4D waste to L1",
        "2 0 5H waste to L1; 3 1 6H waste to L1",
        "deal 0 river 9C 10D 2S KH; 2 0 8S waste to R1; 3 0 7H waste to R1; 4 0 9C 8S 7H R1 to R2",
        "2 0 QS waste to behind R1; 3 0 QS 9C R1 to R4",
        f"{STREAM} 2 0 turn 8C; 3 0 turn AD; 4 0 turn 2C; 5 0 2C waste to ?",
        "2 0 8H waste to 1:R1; 3 1 7S waste to R1",
    ],
)
def test_one_foul_is_one_flag(hand, lines):
    assert [(flag.t, flag.seat) for flag in hand(lines).flags] == [(2, 0)]


def test_judging_a_play_does_not_make_it():
    ace = Card.parse("AH")
    table = Table([Deal(0, river=((ace,),))], CASUAL)
    play = Play(1, 0, (ace,), Column(0), Lake(1))
    assert table.judge(play).verdict == LEGAL
    assert table.available(0) == [(ace, Column(0))]
    assert table.push(play).verdict == LEGAL
    assert (table.available(0), table.lake[1].cards) == ([], [ace])


@pytest.mark.parametrize(
    "make",
    [
        lambda: Play(1, 0, (), Pile.NERTZ, None),
        lambda: Play(float("nan"), 0, (None,), Pile.NERTZ, None),
        lambda: Stack(1, 0, (None, None), (Pile.NERTZ,), Lake(1)),
    ],
)
def test_an_impossible_event_is_refused(make):
    with pytest.raises(InputError):
        make()
