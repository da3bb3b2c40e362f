from dataclasses import replace

import pytest

from nertz_engine import Call, Count, Doubt, Hand, InputError, Question, Topic, judge_hand

ONE_CARD = "count 0 lake 7 nertz 2 lake_between 7 8; count 1 lake 9 nertz 0 lake_between 8 9; 60 1 call"
BOTH_OUT = "60 1 call doubtful; 60 question caller 0 1 because several_out; count 1 lake 9 nertz 0"


def asked(result):
    return [(question.seat, question.topic, question.between or question.seats) for question in result.questions]


def test_a_typed_question_is_given_its_range_and_its_words(hand):
    (question,) = hand(f"{ONE_CARD}; 41 0 question lake because two_owners card 6H").questions
    assert (question.t, question.between, question.doubt) == (41, (7, 8), Doubt.TWO_OWNERS)
    assert question.text == "Seat 0: count your lake cards. More than one seat could have played the 6H."


def test_a_seat_whose_doubt_is_linked_is_asked_only_if_the_first_answer_leaves_it_open(hand):
    lines = f"{ONE_CARD}; 60 0 question lake"
    assert asked(hand(lines)) == [(0, "lake", (7, 8))]
    assert asked(hand(f"{lines}; count 0 lake 8 nertz 2")) == [(1, "lake", (8, 9))]
    assert asked(hand(f"{lines}; count 0 lake 8 nertz 2; count 1 lake 8 nertz 0")) == []


def test_a_seat_that_is_unsure_of_everything_is_asked_for_both_counts_once(hand):
    lines = "60 0 question lake because gap; 60 0 question nertz_left; count 0 lake 7 lake_between 7 8 unsure"
    result = hand(lines)
    assert (asked(result), result.questions[0].doubt) == ([(0, "counts", ())], Doubt.GAP)
    assert asked(hand(f"{lines}; count 0 lake 3 nertz 4")) == []


@pytest.mark.parametrize(("rules", "sure"), [("casual", True), ("nna", False)])
def test_no_one_is_sure_of_a_bonus_until_the_caller_is_named(hand, rules, sure):
    result = hand(f"{BOTH_OUT}; count 0 lake 7 nertz 0", rules)
    assert asked(result) == [(None, "caller", (0, 1))]
    assert [score.sure for score in result.scores] == [sure, sure]


def test_a_rival_who_counts_cards_left_settles_who_called(hand):
    result = hand(f"{BOTH_OUT}; count 0 lake 7 nertz 1", "nna")
    assert (asked(result), result.callers, result.scores[1].sure) == ([], (1,), True)


def test_a_caller_with_cards_left_raises_the_question_of_who_called(hand):
    result = hand("60 1 call doubtful; count 1 lake 9 nertz 2", marks="partial")
    assert [(question.topic, question.doubt) for question in result.questions] == [("caller", "caller_not_out")]
    assert (result.callers, result.flags, result.scores[1].sure) == ((1,), (), False)


def test_every_doubt_has_a_reason_of_its_own():
    unsure = Hand(events=(Call(9, 0),), counts=(Count(0, 5, 0, sure=False),))
    questions = (Question(9, seat=0, topic=Topic.COUNTS, doubt=doubt) for doubt in Doubt)
    texts = {judge_hand(replace(unsure, events=(question,))).questions[0].text for question in questions}
    assert len(texts) == len(Doubt)


@pytest.mark.parametrize(
    ("parts", "remedy"),
    [
        ({"topic": Topic.LAKE}, "name it"),
        ({"topic": Topic.CALLER, "seat": 0}, "leave its seat out"),
        ({"doubt": Doubt.GAP}, "needs a topic"),
    ],
)
def test_a_question_that_no_one_could_answer_is_refused(parts, remedy):
    with pytest.raises(InputError, match=remedy):
        Question(1, **parts)


@pytest.mark.parametrize(
    ("ranges", "wanted"),
    [
        ("lake_between 7 8 nertz_between 1 2", [(0, Topic.COUNTS, ())]),
        ("nertz_between 1 2", [(0, Topic.NERTZ_LEFT, (1, 2))]),
        ("", []),
    ],
)
def test_a_question_about_both_counts_narrows_as_they_are_settled(hand, ranges, wanted):
    assert asked(hand(f"60 0 question counts because two_owners; count 0 lake 7 nertz 2 {ranges}")) == wanted


@pytest.mark.parametrize(
    ("answer", "wanted", "score"),
    [
        ("", [(None, "called", (1,))], (1, 10, False)),
        ("ruling 10 1 premature_nertz dismiss", [], (1, 10, True)),
        ("ruling 10 1 premature_nertz warn", [], (1, 0, True)),
        ("undo 2 1", [], (0, 10, True)),
    ],
)
def test_a_card_sent_back_to_the_callers_pile_asks_whether_the_call_stands(hand, answer, wanted, score):
    result = hand(f"2 1 AC nertz to L1; 10 1 call; ruling 2 1 AC return; {answer}", "nna", nertz_pile=1)
    caller = result.scores[1]
    assert (asked(result), (caller.nertz_left, caller.bonus, caller.sure)) == (wanted, score)


@pytest.mark.parametrize(
    ("answer", "wanted", "flags", "penalty"),
    [
        ("", [(None, "shout", (0,))], 0, 0),
        ("50 0 accused premature_nertz", [(None, "shout", (0,)), (0, "ruling", ())], 0, 0),
        ("41 0 accused premature_nertz", [(0, "ruling", ())], 0, 0),
        ("ruling 41 0 premature_nertz deduct", [], 1, -10),
    ],
)
def test_a_shout_accuses_no_one_until_people_name_the_seat(hand, answer, wanted, flags, penalty):
    result = hand(f"41 question shout 0; 60 1 call; count 1 lake 9 nertz 0; {answer}", "nna", "partial")
    assert (asked(result), len(result.flags), result.scores[0].penalty) == (wanted, flags, penalty)
    assert result.notes[1:] == ()  # The first is about the warm-up.
    assert all(score.sure for score in result.scores)
