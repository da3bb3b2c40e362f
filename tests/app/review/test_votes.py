"""Votes, flags and the log: what was decided stays so, and every place that shows it says the same."""

import pytest

from nertz_engine import InputError, judge_game, parse_game, write_game
from nertzcam.record.changes import Accused, Added, Ballot, Ruled
from nertzcam.review.flag_view import view_flags
from nertzcam.review.html_report import html_report
from nertzcam.review.log_lines import log_lines
from nertzcam.review.timeline import Timeline
from nertzcam.session.decisions import AwardRace, RuleTogether
from nertzcam.session.games import FinishGame
from nertzcam.session.people import EditPerson

HAND = """
deal 0 river 9C 8D 2S KH
deal 1 river 4C 5C 6C 7C
1 0 AH nertz to L0
9 0 KS nertz to behind R1
20 0 QS waste to behind R2
30 1 call doubtful
count 1 nertz 0
count 2
count 3
"""
SLIDE = {"t": 9, "seat": 0, "foul": "slide_under", "card": "KS"}
ACE = {"t": 1, "seat": 0, "foul": "blocked_card", "card": "AH"}
CARRIED = Ballot(ayes=(1, 2), noes=(3,))
TIED = Ballot(ayes=(1,), noes=(2,))


def flags(game):
    return view_flags(game.now, game.now.hands[0])


def moments(game):
    return Timeline(game.now, game.now.hands[0], None).moments()


def anns(game):
    score = game.now.hands[0].result.scores[0]
    assert judge_game(parse_game(write_game(game.now.result.game))).hands[0].scores[0] == score
    return score


def test_a_failed_vote_on_a_further_remedy_leaves_the_ruling_that_stood(written, session):
    game = written(HAND)
    game.decide(Ruled(**SLIDE, remedy="deduct", points=5))
    game.decide(Ruled(**SLIDE, remedy="return", vote=TIED))
    assert (anns(game).penalty, anns(game).nertz_left, flags(game)[0].status) == (-5, 11, "upheld")
    assert flags(game)[0].outcome == "Upheld, 5 points off. The vote was 1 for and 1 against a further remedy."
    assert [line.effect for line in log_lines(game.now)] == ["stands", "stands"]
    assert "the play stands" not in html_report(session, game.now)


def test_a_vote_that_was_replaced_no_longer_says_that_the_play_stands(written, session):
    game = written(HAND)
    game.decide(Ruled(**SLIDE, remedy="deduct", points=5, vote=TIED))
    assert any("the play stands" in moment.text for moment in moments(game))
    game.decide(Ruled(**SLIDE, remedy="deduct", points=5, vote=CARRIED))
    assert not any("the play stands" in moment.text for moment in moments(game))
    assert "the play stands" not in html_report(session, game.now)
    assert anns(game).penalty == -5


@pytest.mark.parametrize(
    ("vote", "status", "text", "outcome"),
    [
        (Ballot(ayes=(1, 2), noes=()), "upheld", "Ann took an ace", "Upheld by a vote of 2 to 0, a warning."),
        (TIED, "dismissed", "Di said that Ann took", "The vote was 1 for and 1 against, so the play stands."),
    ],
)
def test_the_vote_on_an_accusation_is_on_the_scoreboard_and_in_review(written, vote, status, text, outcome):
    game = written(HAND)
    game.decide(Accused(**ACE, by=3))
    assert (flags(game)[0].status, flags(game)[0].text) == (
        "open",
        "Di said that Ann took an ace from under another card.",
    )
    assert flags(game)[0].moment in [moment.key for moment in moments(game)]
    game.decide(Ruled(**ACE, remedy="warn", vote=vote))
    shown = flags(game)[0]
    assert (shown.status, shown.text[: len(text)], shown.outcome, shown.entry) == (status, text, outcome, 2)
    assert [moment.charge.outcome for moment in moments(game) if moment.key == shown.moment] == [outcome]


def test_a_seats_flags_are_ruled_on_and_undone_as_one(written):
    game = written(HAND)
    assert flags(game)[0].text == "It looks as if Ann tucked a king under a pile with no empty space."
    rulings = [Ruled(**flag.model_dump(include=set(SLIDE)), remedy="deduct", points=3) for flag in flags(game)]
    for _ in range(2):  # A double tap.
        game.do(RuleTogether, hand=1, rulings=rulings)
    assert (anns(game).penalty, len(game.now.record.log)) == (-6, 1)
    assert flags(game)[0].text == "Ann tucked a king under a pile with no empty space."
    game.undo()
    assert (anns(game).penalty, [flag.status for flag in flags(game)]) == (0, ["open", "open"])


def test_no_one_accuses_or_races_themselves(written):
    game = written(HAND)
    with pytest.raises(InputError, match="accuse themselves"):
        game.decide(Accused(**SLIDE, by=0))
    with pytest.raises(InputError, match="two seats"):
        game.do(AwardRace, hand=1, t=1, card="AH", winner=0, loser=0)


def test_the_report_names_a_player_once_in_a_line(written, session):
    game = written(HAND)
    game.decide(Ruled(**SLIDE, remedy="warn"))
    (line,) = [line for line in html_report(session, game.now).split("<li>") if "was warned" in line]
    assert line.partition("</li>")[0].count("Ann") == 1


@pytest.mark.parametrize(("vote", "accuser", "penalty"), [(CARRIED, 1, -5), (TIED, 2, 0)])
def test_a_later_accusation_by_a_voter_does_not_recount_the_vote(written, vote, accuser, penalty):
    game = written(HAND)
    game.decide(Ruled(**SLIDE, remedy="deduct", points=5, vote=vote))
    line, shown = log_lines(game.now)[0], flags(game)
    game.decide(Accused(**SLIDE, by=accuser))
    assert (anns(game).penalty, log_lines(game.now)[0], flags(game)) == (penalty, line, shown)


def test_a_voter_who_turns_out_to_have_raced_does_not_recount_the_vote(written):
    game = written(HAND)
    game.decide(Ruled(t=1, seat=0, card="AH", remedy="take_back", vote=CARRIED))
    game.decide(Added(t=2, seat=1, card="AH", origin="waste", to="lake", pile=1))
    assert anns(game).lake == 0
    assert "by a vote of 2 to 1" in log_lines(game.now)[0].text


@pytest.mark.parametrize(
    ("decision", "is_praised"),
    [(None, False), (Ruled(**SLIDE, remedy="warn"), False), (Ruled(**SLIDE, remedy=None), True)],
)
def test_a_highlight_praises_a_seat_only_once_its_flags_are_dismissed(written, decision, is_praised):
    game = written("deal 0 river 9C 8D 2S KH\n9 0 KS nertz to behind R1\n30 0 call doubtful\ncount 0 nertz 0\ncount 1")
    if decision:
        game.decide(decision)
    assert [feat.kind for feat in game.now.hands[0].result.highlights] == ["quick_nertz"] * is_praised + ["set_back"]
    game.decide(Accused(t=20, seat=0, foul="stream_order", by=1))
    assert [feat.kind for feat in game.now.hands[0].result.highlights] == ["set_back"]


def test_leaving_a_seat_out_a_head_start_and_finishing_each_have_a_line_in_changes(written):
    game = written(HAND)
    game.correct(left_out=[3])
    game.do(EditPerson, person="Bo", handicap={"head_start": 20})
    game.do(FinishGame, confirmed=True)
    assert [line.text for line in log_lines(game.now)] == [
        "Di did not play this hand.",
        "The game was scored again, with a head start of 20 for Bo. Rules: nna.",
        "The game was finished after this hand.",
    ]
