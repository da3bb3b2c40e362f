"""Saved people: their names, their handicaps, and how they come to their seats."""

from dataclasses import replace

import pytest

from nertz_engine import CASUAL, InputError, Seat, judge_game, parse_game, write_game
from nertzcam.record import Stage
from nertzcam.session import Session, UnconfirmedError
from nertzcam.session.games import NextGame
from nertzcam.session.people import AddPerson, EditPerson, MergePeople, RemovePerson, SeparatePerson
from nertzcam.session.places import forget_places
from nertzcam.session.players import AddSeat, CheckSeats, SetSeat
from nertzcam.session.reports import find_spare_place
from nertzcam.session.rules import ChooseRules
from nertzcam.store.statistics.player_records import standings

TO_20 = replace(CASUAL, name="house", target=20)


def games_won(session):
    return {one.name: one.games_won for one in standings(session.snapshot.played(), session.snapshot.roster).values()}


@pytest.fixture
def won(session, scripted):
    (game := scripted.start(session, rules=TO_20)).type_in((21, 0), (4, 6))
    return game


def test_a_new_name_keeps_the_record_and_shows_in_games_that_were_played_before_a_restart(home, scripted):
    with Session(home) as session:
        (first := scripted.start(session, rules=TO_20)).type_in((21, 0), (4, 6))
        first.do(NextGame)
    with Session(home) as session:
        assert session.game(first.id).words.name(0) == "Ann"
        scripted(session).do(EditPerson, person="Ann", name="Annie")
        assert session.game(first.id).words.name(0) == session.current.words.name(0) == "Annie"
        assert games_won(session) == {"Annie": 1, "Bo": 0}


def test_two_people_may_share_a_name_once_that_is_confirmed(session, scripted, won):
    with pytest.raises(UnconfirmedError, match="called ann already"):
        won.do(AddPerson, person="other", name="ann")
    won.do(AddPerson, person="other", name="Ann", confirmed=True)
    won.do(NextGame, teams=[["other"], ["Ann"]])
    scripted(session).type_in((21, 0), (4, 6))
    assert games_won(session) == {"Ann": 1, "Ann (2)": 1, "Bo": 0}


def test_duplicates_are_merged_and_can_be_separated_again(session, scripted, won):
    (game := scripted.start(session, ("Anne", "Bo"), TO_20)).type_in((21, 0), (4, 6))
    game.do(MergePeople, person="Anne", into="Ann")
    assert (games_won(session), game.now.words.name(0)) == ({"Ann": 2, "Bo": 0}, "Ann")
    game.do(SeparatePerson, person="Anne")
    assert games_won(session) == {"Ann": 1, "Anne": 1, "Bo": 0}


@pytest.mark.parametrize(
    ("command", "fields", "cause"),
    [
        (MergePeople, {"person": "Ann", "into": "Bo"}, "in one game together"),
        (RemovePerson, {"person": "Ann"}, "Ann is in a game"),
        (AddSeat, {"players": ["Ann"]}, "Ann has a seat"),
        (NextGame, {"teams": [["Ann", "Bo"], ["Bo"]]}, "Bo has a seat"),
    ],
)
def test_no_one_is_lost_or_in_two_places(session, won, command, fields, cause):
    with pytest.raises(InputError, match=cause):
        won.do(command, **fields)
    assert (session.current.id, games_won(session)) == (won.id, {"Ann": 1, "Bo": 0})


def test_someone_who_was_added_by_mistake_is_removed_for_good(home, scripted):
    with Session(home) as session:
        (game := scripted.start(session)).do(AddPerson, person="1", name="Typo")
        game.do(RemovePerson, person="1")
    with Session(home) as session:
        assert [person.name for person in session.snapshot.roster.people] == ["Ann", "Bo"]


def test_a_name_cannot_reorder_the_sentence_around_it(won):
    won.do(EditPerson, person="Ann", name="\u202eAnn")
    assert won.now.words.say(won.now.result.outcome) == "Ann wins with 21."
    won.do(EditPerson, person="Ann", name="\u05d3\u05df")
    assert won.now.words.say(won.now.result.outcome) == "\u2068\u05d3\u05df\u2069 wins with 21."


def test_a_handicap_follows_its_person_to_a_new_seat_and_leaves_the_won_game_alone(session, scripted, won):
    won.do(EditPerson, person="Bo", handicap={"nertz_pile": 9, "turns_one": True, "head_start": 15})
    assert won.totals == [21, -8]
    won.do(NextGame, teams=[["Cy", "Bo"], ["Ann"]])
    game = scripted(session)
    assert (game.now.rules.nertz_pile_for(0), game.now.rules.stream_turn_for(0), game.totals) == (9, 1, [15, 0])
    game.type_in((6, 0), (12, 1))
    assert game.now.result.winner == judge_game(parse_game(write_game(game.now.result.game))).winner == 0
    assert standings(session.snapshot.played(), session.snapshot.roster)["Cy"].points == 6


def test_a_handicap_leaves_a_seat_with_its_person(session, scripted):
    game = scripted.start(session)
    game.do(EditPerson, person="Bo", handicap={"nertz_pile": 9})
    game.do(SetSeat, seat=1, players=["Cy"])
    assert game.now.rules.handicaps == ()


def test_the_winners_pile_grows_with_each_hand_and_starts_afresh_in_the_next_game(session, scripted):
    game = scripted.start(session)
    game.do(ChooseRules, base="casual", customs={"winners_pile_grows": True})
    for _ in range(2):
        game.type_in((9, 0), (4, 2))
    game.see("1 0 AH nertz to L0\n2 1 2H nertz to L0")
    assert [score.nertz_left for score in game.now.hands[2].result.scores] == [14, 12]
    game.correct(1, mark="void")
    assert [game.now.next_deal.nertz_pile_for(seat) for seat in (0, 1)] == [14, 14]
    game.do(NextGame, confirmed=True)
    assert (session.current.next_deal.handicaps, session.current.customs.winners_pile_grows) == ((), True)


@pytest.mark.parametrize(("rules", "runners"), [("casual", ["Bo", "Bo", "Bo"]), ("nna", ["Bo", "Ann", "Bo"])])
def test_partners_swap_jobs_if_the_rules_say_so(session, scripted, rules, runners):
    scripted(session).do(NextGame, teams=[["Ann", "Bo"], ["Cy"]], rules=rules)
    game = scripted(session)
    for runner in runners:
        assert (game.now.runner_at(0), game.now.runner_at(1)) == (runner, None)
        game.type_in((9, 0), (4, 2))
    assert len(session.snapshot.listings) == 1


def deal(game, rows):
    taken = set()
    for row in range(rows):
        taken.add(game.session.write(find_spare_place, game.id, (300 * row, 100), taken))


def test_teams_named_before_the_deal_take_the_rows_and_keep_their_own_scores_once_checked(session, scripted):
    game = scripted.start(session, [Seat((f"A{seat}", f"B{seat}")) for seat in range(4)])
    deal(game, 4)
    assert (len(game.now.seats), set(game.now.guessed)) == (4, {0, 1, 2, 3})
    game.see("\n".join(f"count {row} lake {10 + row} nertz 1" for row in range(4)), Stage.OVER)
    with pytest.raises(InputError, match="two rows"):
        game.do(CheckSeats, owners={0: 1, 1: 1, 2: 2, 3: 3})
    game.do(CheckSeats, owners={0: 1, 1: 2, 2: 3, 3: 0})
    assert (game.totals, game.now.guessed) == ([11, 8, 9, 10], {})
    assert [seat.at[0] for seat in game.now.seats] == [900, 0, 300, 600]


def test_a_hand_that_is_unmatched_when_the_camera_moves_is_not_matched_by_the_next_rows(session, scripted):
    deal(game := scripted.start(session), 2)
    game.see("30 1 call doubtful\ncount 0 lake 5 nertz 3\ncount 1 lake 12 nertz 0")
    session.write(forget_places)
    deal(game, 2)
    game.do(CheckSeats, owners={0: 1, 1: 0})
    assert game.scores() == [(-1, False), (12, False)]


def test_a_row_that_was_no_deal_gives_its_seat_back_and_a_stranger_gets_a_new_one(session, scripted):
    game = scripted.start(session, ["Ann"])
    session.write(find_spare_place, game.id, (999, 999), set())
    deal(game, 2)
    assert game.now.seats == (Seat(("Ann",), (0, 100)), Seat((), (300, 100)))
