from pathlib import Path
from random import Random

import pytest

from nertz_engine import Card, InputError, NotationError, judge_game, parse_game, read_game, write_game

FIXTURE = Path(__file__).parent / "fixtures" / "format-1.nertz"
HEAD = "nertz 1\nseat 0 North\nseat 1 South\nhand\n"


def test_format_1_scores_as_it_always_has():
    result = judge_game(read_game(FIXTURE))
    assert [[score.score for score in hand.scores] for hand in result.hands] == [[3, 14], [-3, 12, -4], [-3, 19]]
    assert [(flag.t, flag.seat, flag.kind, flag.status) for flag in result.hands[1].flags] == [
        (100, 2, "short_nertz_pile", "open"),
        (101, 0, "slide_under", "upheld"),
        (105, 0, "turn_taken_back", "open"),
        (107, 0, "stream_order", "open"),
        (109, 2, "other_river", "open"),
        (112, 2, "false_nertz", "open"),
    ]
    assert [standing.total for standing in result.standings] == [-6, 31, -4]


def test_format_2_scores_and_asks_as_it_always_has():
    hands = judge_game(read_game(FIXTURE.with_stem("format-2"))).hands
    assert [[score.score for score in hand.scores] for hand in hands] == [[7, 22], [-15, -11]]
    assert [[(stall.t, stall.until) for stall in hand.stalls] for hand in hands] == [
        [(20, 31.5), (50, 60)],
        [(130, None)],
    ]
    assert [{(asked.seat, asked.topic, asked.doubt) for asked in hand.questions} for hand in hands] == [
        {(0, "lake", "two_owners"), (None, "caller", "several_out")},
        {(None, "called", "no_call"), (0, "counts", "gap"), (1, "ruling", None)},
    ]


def test_format_3_says_which_counts_were_laid_out():
    game = read_game(FIXTURE.with_stem("format-3"))
    (hand,) = judge_game(game).hands
    assert [(score.score, score.rests_on) for score in hand.scores] == [
        (1, "laid_out"),
        (12, "followed"),
        (5, "followed"),
    ]
    assert [asked.doubt for asked in hand.questions] == ["spread_short", "spread_unclear"]
    assert parse_game(write_game(game)) == game


def test_a_player_of_format_1_may_be_called_stall():
    (call,) = parse_game("nertz 1\nseat 0 Stall\nhand\n5 stall call").hands[0].events
    assert (call.t, call.seat) == (5, 0)


def test_a_file_reads_the_same_however_it_was_saved(resaved):
    assert read_game(resaved(FIXTURE)) == read_game(FIXTURE)


@pytest.mark.parametrize(
    "typed",
    [
        "73.9 0 10h nertz to l1",
        "73.9 0 TH Nertz > L1",
        "1:13.9 north 10\u2665 nertz -> L1  # a comment",
        "0:01:13.9\t0\t10\u2665\ufe0f\tNERTZ\t\u2192\tL1",
        '73,9s, "North", 10H, nertz, to, L1',
    ],
)
def test_a_play_as_people_type_it(typed):
    assert parse_game(HEAD + typed) == parse_game(HEAD + "73.9 0 10H nertz to L1")


def test_a_run_keeps_its_order():
    (play,) = parse_game(HEAD + "1 0 9c 8d ? R1 to R2").hands[0].events
    assert play.cards == (Card.parse("9C"), Card.parse("8D"), None)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 0 11H nertz to L1", "'11H' is not a card"),
        ("1 2 AH nertz to L1", "'2' is not a seat"),
        ("0 AH nertz to L1", "'AH' is not a seat"),
        ("1:75 0 call", "'1:75' is not a time"),
        ("1 0 AH to L1", "where the card came from"),
        ("1 0 AH nerts to L1", "'nerts' is not a place"),
        ("1 0 AH nertz L1", "'L1' is not the word `to`"),
        ("1 0 AH nertz to", "The line ends before a place"),
        ("1 0 AH nertz to waste", "cannot be played to"),
        ("1 0 AH L1 to R1", "from the lake"),
        ("1 0 AH nertz to R5", "no column 5"),
        ("1 0 AH nertz to 4:R1", "another seat's column"),
        ("1 0 AH nertz to behind L1", "own columns"),
        ("1 0 AH nertz + 2H waste to R1", "Only the lake takes a stack"),
        ("1 0 AH nertz to L1 doubtfull", "did you mean doubtful?"),
        ("1 0 cal", "did you mean call?"),
        ("1 0 call now", "'now' does not belong there"),
        ("1 0 accused slide_undr", "did you mean slide_under?"),
        ("1 dead L?", "a lake pile's number"),
        ("1 note hello", "double quotes"),
        ('1 note "hello', "not closed"),
        ("deel 0 river AH", "did you mean deal?"),
        ("deal 0 river AH nertz AH", "the AH twice"),
        ("deal 0 river AH river 2H", "given twice"),
        ("deal 0 stream" + " ?" * 53, "more than a deck"),
        ("count 0 lake -1", "'-1' is not a count"),
        ("ruling 1 0 slide_under dismis", "did you mean dismiss?"),
        ("undo 1 0", "no such ruling"),
        ("seat 5", "`seat 2`"),
        ("seat 2 A B C", "team of two"),
        ("set target 50", "above the first hand"),
        ("1 0 call " + " " * 5000, "limit of 5,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_line_is_named(line, message):
    with pytest.raises(NotationError) as error:
        parse_game(HEAD + line)
    ((number, fault),) = error.value.faults
    assert number == 5
    assert message in fault


def test_every_faulty_line_is_reported():
    with pytest.raises(NotationError) as error:
        parse_game("nertz 1\nset targit 5\nseat 0\nhand\n1 0 XX nertz to L1\n2 0 call\r\n\n3 9 call")
    assert [number for number, _ in error.value.faults] == [2, 5, 8]
    assert str(error.value).endswith("did you mean target? Other faulty lines: 5, 8.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("Dear all,\nhere it is", "first line must be `nertz 3`"),
        ("nertz 4\nanything", "reads up to 3"),
        ("nertz 1\nseat 0\n1 0 call", "outside any hand"),
        ("nertz 1\nset target 5\nrules nna", "before any `set`"),
        ("nertz 1\n" + "hand\n" * 2000, "1,000 hands"),
        (HEAD + "1 0 turn\n" * 6000, "5,000 lines"),
        ("\n" * 200_001, "200,000 lines"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_that_is_wrong_as_a_whole_gets_one_error(text, message):
    with pytest.raises(InputError, match=message) as error:
        parse_game(text)
    assert "Other faulty lines" not in str(error.value)


def test_mangled_text_is_judged_or_refused_clearly(mangled):
    rng, text = Random(1), FIXTURE.read_text(encoding="utf-8")
    refusals = []
    for _ in range(300):
        try:
            game = parse_game(mangled(text, rng))
        except NotationError as error:
            refusals.append(str(error))
        else:
            assert judge_game(parse_game(write_game(game))) == judge_game(game)
    assert 0 < len(refusals) < 300
    assert all(message.startswith("Line ") and message.isprintable() for message in refusals)


@pytest.mark.parametrize("seed", range(20))
def test_random_bytes_are_refused_in_one_line(tmp_path, seed):
    path = tmp_path / "game.nertz"
    path.write_bytes(HEAD.encode() * (seed % 2) + Random(seed).randbytes(60))
    with pytest.raises(InputError) as error:
        read_game(path)
    assert len(str(error.value).splitlines()) == 1
