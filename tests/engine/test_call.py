"""The end of a hand. Nertz piles hold two cards here, and seat 1 has played both by the time it calls."""

import pytest

OUT = "1 1 AC nertz to L1; 2 1 2C nertz to L1;"
CALLED = f"{OUT} 10 1 call;"
SLOTS = f"deal 0 river 9C - - KH; {CALLED}"
NNA = {"rules": "nna"}
TEAM = {"rules": "nna", "seats": "seat 0 A B; seat 1"}


@pytest.fixture
def ending(hand):
    return lambda lines, **options: hand(lines, nertz_pile=2, **options)


@pytest.mark.parametrize(
    ("lines", "options", "verdict", "kind", "lake", "nertz_left"),
    [
        (f"{CALLED} 10 0 3C nertz to L1", {}, "legal", None, 1, 1),
        (f"{CALLED} 10.3 0 3C nertz to L1 lifted 9.8", {}, "legal", "goes_back", 0, 2),
        (f"{CALLED} 10.3 0 3C nertz to L1 lifted 9.8", NNA, "legal", "last_card", 1, 1),
        (f"{CALLED} 10.3 0 8H nertz to R1 lifted 9.8", NNA, "legal", "last_card", 0, 1),
        (f"{CALLED} 10.3 0 3C nertz + 4C waste to L1 lifted 9.8", NNA, "legal", "last_card", 2, 1),
        (f"{CALLED} 10.3 0 4C nertz to L1 lifted 9.8", NNA, "legal", "goes_back", 0, 2),
        (f"{CALLED} 10.2 0 3C nertz to L1; 10.3 0 AD waste to L2", NNA, "legal", "goes_back", 1, 1),
        (f"{CALLED} 10.2 0 3C nertz to L1; 10.3 0 AD waste to L2", TEAM, "legal", "last_card", 2, 1),
        (f"{CALLED} 10.8 0 3C nertz to L1", NNA, "unknown", "last_card", 1, 1),
        (f"{CALLED} 11.5 0 3C nertz to L1", NNA, "unknown", "play_after_call", 0, 2),
        (f"{CALLED} 10.8 0 3C nertz to L1 lifted 10.2", NNA, "illegal", "play_after_call", 0, 2),
        (f"{CALLED} 13 0 3C nertz to L1", {}, "illegal", "play_after_call", 0, 2),
        (f"{CALLED} 13 0 3C nertz to L1 doubtful", {}, "unknown", "play_after_call", 0, 2),
        (f"{SLOTS} 13 0 5H nertz to R2", {}, "illegal", "play_after_call", 0, 2),
        (f"{SLOTS} 13 0 5H nertz to R2", {"slots_after_call": "end_slot"}, "legal", "end_slot", 0, 1),
        (f"{SLOTS} 13 0 5H waste to R2", {"slots_after_call": "end_slot"}, "illegal", "play_after_call", 0, 2),
        (f"{SLOTS} 13 0 8H nertz to R1", {"slots_after_call": "open_slot"}, "illegal", "play_after_call", 0, 2),
        (
            f"{SLOTS} 13 0 ? nertz to R2; 14 0 ? nertz to R3",
            {"slots_after_call": "end_slot"},
            "illegal",
            "play_after_call",
            0,
            1,
        ),
        (
            f"{SLOTS} 13 0 ? nertz to R2; 14 0 ? nertz to R3",
            {"slots_after_call": "open_slot"},
            "legal",
            "open_slot",
            0,
            0,
        ),
    ],
)
def test_a_card_that_lands_at_or_after_the_call(ending, lines, options, verdict, kind, lake, nertz_left):
    result = ending(lines, **options)
    last = [entry for entry in result.judged if entry.event.seat == 0][-1]
    assert (last.judgement.verdict, last.judgement.kind) == (verdict, kind)
    assert (result.scores[0].lake, result.scores[0].nertz_left) == (lake, nertz_left)
    assert len(result.flags) == (verdict == "illegal")


@pytest.mark.parametrize("t", [10.8, 11.5])
def test_a_last_card_not_seen_to_be_on_its_way_leaves_its_seat_unsure(ending, t):
    result = ending(f"{CALLED} {t} 0 3C nertz to L1", **NNA)
    assert (result.scores[0].sure, result.scores[0].score_range) == (False, (-4, -1))
    assert "3C" in result.questions[0].text


@pytest.mark.parametrize(
    ("lines", "marks", "call", "bonuses", "flags"),
    [
        (CALLED, "", (10, (1,)), [0, 10], []),
        (OUT, "", (None, ()), [0, 0], []),
        (f"{OUT} 2 1 call", "", (2, (1,)), [0, 10], []),
        (f"{OUT} 3 0 AH nertz to L2; 4 0 2H nertz to L2; 9 0 call; 9 1 call", "", (9, (0, 1)), [5, 5], []),
        (f"{OUT} 3 0 AH nertz to L2; 4 0 2H nertz to L2; 9 1 call; 9.3 0 call", "", (9, (1,)), [0, 10], []),
        (f"{CALLED} 10.5 0 call", "", (10, (1,)), [0, 10], []),
        ("5 0 call", "", (None, ()), [0, 0], ["premature_nertz"]),
        (f"{OUT} 1.8 1 call", "", (None, ()), [0, 0], ["premature_nertz"]),
        (f"{CALLED} 5 0 call", "", (10, (1,)), [0, 10], ["premature_nertz"]),
        (f"{CALLED} 1.5 1 call", "partial", (10, (1,)), [0, 10], ["premature_nertz"]),
        (f"{CALLED} 1.5 1 call doubtful", "partial", (10, (1,)), [0, 10], []),
        (f"{OUT} 1.8 1 call doubtful", "partial", (1.8, (1,)), [0, 10], []),
        (f"{CALLED} 5 0 false_nertz", "", (10, (1,)), [0, 10], ["false_nertz"]),
        ("5 1 call", "partial", (5, (1,)), [0, 10], []),
        ("5 1 call; count 1 nertz 0", "", (5, (1,)), [0, 10], []),
        ("5 1 call; count 1 nertz 1", "partial", (None, ()), [0, 0], ["premature_nertz"]),
        ("5 1 call; count 1 nertz 1 nertz_between 0 1", "partial", (5, (1,)), [0, 10], []),
        (f"{OUT} 1.8 1 call; ruling 1.8 1 premature_nertz dismiss", "", (1.8, (1,)), [0, 10], ["premature_nertz"]),
        (f"{CALLED} ruling 10 1 premature_nertz warn", "", (None, ()), [0, 0], ["premature_nertz"]),
    ],
)
def test_which_call_stands(ending, lines, marks, call, bonuses, flags):
    result = ending(lines, marks=marks, **NNA)
    assert (result.call_t, result.callers) == call
    assert [score.bonus for score in result.scores] == bonuses
    assert [flag.kind for flag in result.flags] == flags
    assert all(score.penalty == 0 for score in result.scores)


def test_a_caller_whose_cards_were_not_all_seen_to_leave_is_unsure(ending):
    score = ending("1 1 AC nertz to L1; 5 1 call", marks="partial").scores[1]
    assert (score.nertz_left, score.nertz_range, score.lake_range, score.sure) == (0, (0, 1), (1, 2), False)


def test_hoarding_counts(ending):
    result = ending(f"{CALLED} 5 1 3C waste to L1")
    assert result.judged[2].judgement.kind == "hoarding"
    assert result.scores[1].lake == 3
