"""The terminal, the scoreboard and Review give the same questions and stalls."""

import pytest

from nertz_engine import NNA, judge_game, parse_game, write_game
from nertzcam.live.countdown import Countdowns
from nertzcam.output.game_json import report
from nertzcam.record import Stage
from nertzcam.record.changes import Ruled
from nertzcam.review.timeline import Timeline
from nertzcam.server.game_view import view_game

HAND = """
deal 0 river 9C 8D 2S KH
10 stall until 22
25 0 question lake because two_owners card 6H
30 1 call doubtful
30 question caller 1 2 because several_out
30 3 question counts because pile_unseen
count 0 lake 7 nertz 3 lake_between 7 8
count 1 lake 12 nertz 0 lake_between 11 12
count 2 lake 9 nertz 0
count 3 lake 4 nertz 6 unsure
"""


def timeline(game):
    return Timeline(game.now, game.now.hands[0], None).moments()


def asked(game):
    """Each question's seat, topic and choices, once it is known that all three agree."""
    logged = judge_game(parse_game(write_game(game.now.result.game)))
    lists = (
        report(logged)["hands"][0]["questions"],
        view_game(game.now, False).model_dump(mode="json")["hands"][0]["questions"],
        [moment.question.model_dump(mode="json") for moment in timeline(game) if moment.question],
    )
    terminal, scoreboard, review = ([question | {"text": ""} for question in each] for each in lists)
    assert terminal == scoreboard == review
    return {(question["seat"], question["topic"], *(question["range"] or question["seats"])) for question in terminal}


def test_each_answer_takes_its_question_off_every_list(written):
    game = written(HAND)
    assert asked(game) == {(0, "lake", 7, 8), (None, "caller", 1, 2), (3, "counts")}
    game.count(0, lake=8)
    assert (3, "counts") in asked(game)
    assert not any(seat == 0 for seat, *_ in asked(game))
    game.correct(callers=[2])
    game.count(3, lake=4, nertz_left=6)
    assert asked(game) == {(1, "lake", 11, 12)}
    game.count(1, lake=11)
    assert asked(game) == set()
    assert all(sure for _, sure in game.scores())


def test_the_pages_are_asked_in_the_players_names(written):
    texts = [question.text for question in view_game(written(HAND).now, False).hands[0].questions]
    assert "Who called first, Bo or Cy? More than one Nertz pile may have been empty." in texts


@pytest.mark.parametrize(("stage", "until"), [(Stage.PLAYING, None), (Stage.OVER, 22)])
def test_a_stall_is_on_the_scoreboard_and_the_timeline(session, scripted, stage, until):
    game = scripted.start(session)
    game.see(f"10 stall\n15 0 burn\ncount 1 unsure\n{'22 0 AH waste to L1' if until else ''}", stage)
    (hand,) = view_game(game.now, False).model_dump(mode="json")["hands"]
    assert (hand["flags"], hand["notes"]) == ([], [])
    assert Countdowns().burn_due(game.now) == (None if until else "stream_burn")
    assert [moment.t for moment in timeline(game) if moment.kind == "stall"] == [10]
    assert bool(hand["questions"]) == (stage is Stage.OVER)


@pytest.mark.parametrize(("callers", "bonus"), [([1], 10), ([], 0)])
def test_only_an_answer_given_after_a_card_goes_back_settles_the_call(session, scripted, callers, bonus):
    game = scripted.start(session, rules=NNA)
    game.see("5 1 AC nertz to L1\n30 1 call doubtful\n30 question called 1\ncount 0 lake 3\ncount 1 lake 1 nertz 0")
    game.correct(callers=[1])
    game.decide(Ruled(t=5, seat=1, card="AC", remedy="return"))
    assert (asked(game), game.scores()[1]) == ({(None, "called", 1)}, (8, False))
    game.correct(callers=callers)
    assert (asked(game), game.scores()[1]) == (set(), (bonus - 2, True))
    game.undo()
    assert asked(game) == {(None, "called", 1)}


def test_cards_within_a_second_of_the_call_are_shown_as_it_began(written):
    game = written("""
        28.5 0 AH waste to L1
        29.4 0 2H waste to L1
        30 1 call
        30.6 2 3H waste to L1
        30.6 2 question lake because late_card card 3H
        32 3 4H waste to L1
    """)
    shown = {(moment.kind, *moment.cards): moment.called for moment in timeline(game) if moment.called}
    assert shown == {("play", "2H"): 30, ("play", "3H"): 30, ("note", "3H"): 30, ("question", "3H"): 30}
