"""Records with gaps, as a camera makes them."""

import pytest

PARTIAL = {"marks": "partial"}


@pytest.mark.parametrize(
    ("lines", "not_seen", "suspected"),
    [
        ("deal 0 river 9C 8D * KH; 9 0 10H nertz to behind R1", "whether column 3 was an open slot", "slide_under"),
        ("deal 0 river 9C 8D KH; 9 0 10H nertz to behind R1", "whether column 4 was an open slot", "slide_under"),
        ("1 0 seen R3 *; 9 0 10H nertz to behind R1", "column 3", "slide_under"),
        ("1 0 AD R3 to L1; 9 0 10H nertz to behind R1", "column 3", "slide_under"),
        ("1 0 ? ? to L1; 9 0 10H nertz to behind R1", "an open slot", "slide_under"),
        ("1 seen L1 AS; 2 0 2S waste to L1; 9 0 10H nertz to behind R1", "column 3", "slide_under"),
        ("deal 0 river 9C 8D ? KH; 9 0 10H ? to behind R1", "column 3", "slide_under"),
        ("9 0 10H nertz to behind R1 doubtful", "not seen clearly", "slide_under"),
        ("9 0 8S nertz to R1 doubtful", "not seen clearly", "illegal_river"),
        ("1 0 ? nertz to ?; 9 0 7S waste to R1", "left unseen", "illegal_river"),
        ("1 0 8H nertz to R?; 9 0 7S waste to R1", "left unseen", "illegal_river"),
        ("1 0 ? nertz to ?; 2 0 ? waste to ?; 9 0 6H waste to R1", "left unseen", "illegal_river"),
        ("deal 0 river 9C - - KH; 1 0 ? nertz to ?; 9 0 JS nertz to behind R1", "left unseen", "illegal_river"),
        ("1 seen L1 4H; 2 1 5H waste to ?; 3 1 ? waste to L1; 9 0 7H waste to L1", "was not read", None),
        ("9 0 5H nertz to L1", "under it may have gone unseen", "illegal_lake"),
        ("1 seen L1 4H; 2 1 ? nertz to ?; 9 0 6H waste to L1", "landed unseen", "illegal_lake"),
        ("1 seen L1 4H; 2 1 5H waste to L?; 9 0 6H waste to L1", "landed unseen", "illegal_lake"),
        ("1 0 turn 5H;" + "2 0 turn;" * 11 + "9 0 turn 6H", "gone unseen", "stream_order"),
        ("9 0 burn", "gone unseen", "burning_alone"),
        ("9 0 AH 2H waste to L1", "gone unseen", "illegal_stack"),
        ("deal 0 river ? 8D 2S KH; 9 0 8H nertz to R1", "The top of column 1 was not read", None),
        ("deal 0 river ? 8D - KH; 9 0 8H nertz to behind R1", "the first card there was not read", None),
        ("9 0 ? nertz to R1", "was not read", None),
        ("1 seen L1 ?; 9 0 8H nertz to L1", "The top of the lake pile was not read", None),
        ("9 0 8H nertz to ?", "where the 8H came to rest", None),
        ("9 0 8H ? to R1", "where the 8H came from", None),
        ("deal 0 river 3H/2S 8D 9C KH; 1 seen L1 2H; 9 0 3H R1 to L1", "gone unseen", None),
        ("deal 0 nertz 5H AS; 9 0 AS nertz to L1", "gone unseen", None),
    ],
)
def test_what_cannot_be_told_is_no_flag(hand, lines, not_seen, suspected):
    result = hand(lines, **PARTIAL)
    judgement = result.judged[-1].judgement
    assert judgement.verdict == "unknown"
    assert not_seen in judgement.reason
    assert not result.flags
    assert [note.kind for note in result.notes if note.t == 9] == ([suspected] if suspected else [])


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        ("deal 0 river 9C ? ? ?; 9 0 10H nertz to behind R1", "slide_under"),
        ("9 0 ? nertz to behind R1", "slide_under"),
        ("1 0 ? nertz to ?; 9 0 10H nertz to behind R1", "slide_under"),
        ("deal 0 river 9C 8D * KH; 1 0 5H waste to R3; 9 0 10H nertz to behind R1", "slide_under"),
        ("deal 0 river 9C 8D - KH; 1 0 seen R3 5H; 9 0 10H nertz to behind R1", "slide_under"),
        ("1 0 ? nertz to ?; 9 0 8S nertz to R1", "illegal_river"),
        ("1 seen L1 4H; 9 0 5D waste to L1", "illegal_lake"),
        ("1 seen L1 4H; 9 0 6H waste to L1", "illegal_lake"),
        ("1 seen L1 4H; 2 1 ? waste to L1; 9 0 5H waste to L1", "illegal_lake"),
        ("9 0 8H waste to 1:R1", "other_river"),
    ],
)
def test_a_foul_that_no_gap_could_explain_is_flagged(hand, lines, kind):
    assert [flag.kind for flag in hand(lines, **PARTIAL).flags] == [kind]


@pytest.mark.parametrize(
    "lines",
    [
        "1 0 8H waste to R1; 2 0 7S waste to R1",
        "1 seen L7 5H; 2 0 6H waste to L7",
        "1 seen L7 KH; 2 0 AS waste to L7; 3 0 2S R3 to L7",
        "1 0 seen R3 -; 2 0 10H nertz to behind R1",
        "1 0 9C ? to behind R2",
        "1 0 9C R? to behind R2",
    ],
)
def test_legal_play_with_no_stream_on_record(hand, lines):
    assert {entry.judgement.verdict for entry in hand(lines, **PARTIAL).judged} == {"legal"}


@pytest.mark.parametrize("later", ["8H", "7S"])
def test_a_misread_river_card_brings_no_second_flag(hand, later):
    assert len(hand(f"1 0 3H nertz to R1; 2 0 {later} waste to R1", **PARTIAL).flags) == 1


@pytest.mark.parametrize(
    ("lines", "lake", "nertz_left", "sure", "question"),
    [
        ("1 0 ? nertz to L1", (1, 1), (12, 12), True, None),
        ("1 0 ? nertz to ?", (0, 1), (12, 12), False, "Seat 0: count your lake cards."),
        ("1 0 AH ? to L1", (1, 1), (12, 13), False, "Seat 0: count your Nertz pile."),
        ("1 0 ? nertz to ?; count 0 lake 1", (1, 1), (12, 12), True, None),
        ("count 0 lake 7 nertz 3", (7, 7), (3, 3), True, None),
        ("count 0 lake 7 nertz 3 unsure", (7, 7), (3, 3), False, "Seat 0: count your lake cards and your Nertz pile."),
        (
            "count 0 lake 7 lake_between 6 9",
            (6, 9),
            (13, 13),
            False,
            "Seat 0: count your lake cards.",
        ),
        ('count 0 nertz_between 12 13; 5 0 question "Whose?"', (0, 0), (12, 13), False, "Whose?"),
    ],
)
def test_doubt_about_a_count(hand, lines, lake, nertz_left, sure, question):
    result = hand(lines, **PARTIAL)
    score = result.scores[0]
    assert (score.lake_range, score.nertz_range, score.sure) == (lake, nertz_left, sure)
    assert score.score_range == (lake[0] - 2 * nertz_left[1], lake[1] - 2 * nertz_left[0])
    assert [asked.text.startswith(question) for asked in result.questions] == ([True] if question else [])


def test_an_unplayed_nertz_card_is_only_a_note(hand):
    result = hand("deal 0 nertz AH; 30 0 8H waste to R1", "nna", **PARTIAL)
    assert not result.flags
    assert "holding_nertz_card" in [note.kind for note in result.notes]
