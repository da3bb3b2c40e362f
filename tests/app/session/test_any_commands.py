"""Random commands, camera reports, undos, repeats and restarts, over live games, a score sheet and a recording."""

import os
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from nertz_engine import NNA, InputError, Remedy, judge_game, parse_game, write_game
from nertz_engine.rules import SCORE_SHEET
from nertzcam.output.game_json import card_name
from nertzcam.record import Stage, judge
from nertzcam.record.changes import Accused, ActualPlay, Added, Ballot, Corrected, Counted, Ruled, Undone
from nertzcam.record.game import RecordingPart
from nertzcam.review.log_lines import log_lines
from nertzcam.review.timeline import Timeline
from nertzcam.server.game_view import view_game
from nertzcam.session import Session
from nertzcam.session.contradictions import lake_cards
from nertzcam.session.decisions import AwardRace, Decide, UndoEntry
from nertzcam.session.draft import Draft
from nertzcam.session.games import ContinueGame, FinishGame, NextGame, for_next_hand
from nertzcam.session.hands import CorrectHand
from nertzcam.session.people import EditPerson
from nertzcam.session.players import AddSeat, CorrectPlayers, SetSeat, Sit, SwapSeats
from nertzcam.session.recordings import add_part
from nertzcam.session.reports import add_recorded_hand, begin_hand, move_place, revise_hand
from nertzcam.session.rules import ChooseRecordingRules, ChooseRules
from nertzcam.store.statistics.listing import listing_of

EXAMPLES = int(os.environ.get("NERTZCAM_TEST_EXAMPLES", "25"))
TARGET = 30
PLAYS = """
nertz 1
seat 0
seat 1
seat 2
hand partial
deal 0 river 9C 8D 2S KH
deal 1 river 4C 5C 6C 7C
1 0 AH nertz to L0
1.6 1 beaten AH to L0
2 1 2H nertz to L0
3 0 3H waste to L0
3.1 2 3H waste to L0
9 0 10H nertz to behind R1
"""
ENDINGS = [
    "30 1 call doubtful\ncount 1 nertz 0",
    "count 0 unsure\ncount 1 unsure",
    "30 1 call doubtful\n30 0 question lake\ncount 0 lake_between 1 2\ncount 1 nertz 0 lake_between 1 2",
    "30 1 call doubtful\n30 question caller\ncount 0 lake 9 nertz 0\ncount 1 lake 12 nertz 0",
    "30 1 call doubtful\ncount 1 lake 1 nertz 0\ncount 0 lake 2\ncount 2 lake 1",
    "30 1 call doubtful\ncount 0 lake_between 2 2 nertz_between 11 11\ncount 1 nertz 0",
]
ACCOUNTS = [parse_game(PLAYS + ending).hands[0] for ending in ENDINGS]

COUNTS = {"seat", "lake", "nertz_left", "kings"}
SEATS = range(3)
MARKS = ["counts", "warm_up", "void"]
PLAYERS = [("Ann",), ("Di",), ("Bo", "Ed")]
LAKE = range(26)
LEFT = [0, 0, 1, 5, 13, 14]
# Hypothesis's own draws favour the first choice, and in a short search seldom reach the later commands.
CHANCE = st.randoms(use_true_random=True)
COMMANDS_A_STEP = 3


def shown(game):
    return view_game(game, hold_flags=False), log_lines(game)


def scores(game):
    """What bears on who wins. An undone command may leave an empty seat, and may have ended the camera's hand."""
    view = view_game(game, hold_flags=False)
    hands = [hand.model_dump(exclude={"stage"}) for hand in view.hands]
    return hands, {seat.players: seat.total for seat in view.seats if seat.total}, view.winner, view.next_hand.mark


def as_shown(score):
    return Counted(**{name: getattr(score, name) for name in (COUNTS if score.points is None else ("seat", "points"))})


def about_the_table(pick, game):
    counts = [Counted(seat=seat, lake=pick(LAKE), nertz_left=pick(LEFT)) for seat in range(pick(SEATS) + 1)]
    house = {"target": TARGET, "nertz_pile": pick([10, 13]), "call_bonus": pick([0, 5, 10])}
    customs = {"winners_pile_grows": pick([True, False])}
    seat, next_hand = pick(SEATS), game.record.next_hand
    return [
        *[(CorrectHand, {"hand": next_hand, "counts": counts, "callers": pick([(), (0,)])})] * 3,
        *[(ChooseRules, {"base": pick(["casual", "nna"]), "settings": house, "customs": customs})] * 3,
        (SetSeat, {"seat": seat, "players": pick(PLAYERS)}),
        (EditPerson, {"person": "Bo", "handicap": {"nertz_pile": pick([None, 9]), "head_start": pick([0, 7, 28])}}),
        (EditPerson, {"person": "Ann", "name": pick(["Ann", "Anne"])}),
        (CorrectHand, {"hand": next_hand}),
        (CorrectHand, {"hand": next_hand, "mark": pick(MARKS)}),
        (SwapSeats, {"hand": None, "seats": (seat, (seat + 1) % 3)}),
        (AddSeat, {"players": pick(PLAYERS)}),
        (CorrectPlayers, {"seat": seat, "players": pick(PLAYERS)}),
        (Sit, {"seat": seat, "playing": pick([True, False])}),
        (FinishGame, {}),
        (NextGame, {}),
        (ContinueGame, {}),
    ]


def about_a_hand(pick, game):
    seat, late = pick(SEATS), Counted(seat=len(game.seats) % 12, lake=3, nertz_left=4)
    counted = Counted(seat=seat, lake=pick([None, pick(LAKE)]), nertz_left=pick([None, *LEFT]))
    return [
        *[(CorrectHand, {"counts": [counted]})] * 2,
        (CorrectHand, {"counts": [Counted(seat=seat, points=pick([-90, -9, 0, 14, 300]))]}),
        *[(CorrectHand, {"counts": [Counted(seat=seat, lake=pick(LAKE), nertz_left=0)], "claims": [seat]})] * 2,
        (CorrectHand, {"disclaims": [seat]}),
        (CorrectHand, {"left_out": [seat]}),
        (CorrectHand, {"callers": pick([(), (seat,), (0, 1)])}),
        (CorrectHand, {"mark": pick(MARKS)}),
        (CorrectHand, {"counts": [late], "newcomer": ("Flo",)}),
        (SwapSeats, {"seats": (seat, (seat + 1) % 3)}),
        (Decide, {"decision": Added(t=12, seat=seat, card="4H", origin="nertz", to="lake", pile=0)}),
    ]


def about_a_play(pick, known):
    play, seat = known.now or known.first, pick(SEATS)
    card = card_name(play.cards[0])
    charge = {"t": play.t, "seat": play.seat, "card": card, "foul": "illegal_lake"}
    vote = pick([None, None, Ballot(ayes=(seat,), noes=()), Ballot(ayes=(), noes=(seat,))])
    decisions = [
        *(Ruled(**charge, remedy=remedy, points=seat + 1, vote=vote) for remedy in (*Remedy, None)),
        Corrected(play=known.id, truth=ActualPlay(seat=seat, card=pick([card, "KS"]))),
        Corrected(play=known.id, truth=None),
        Accused(**charge, by=seat),
    ]
    race = {"t": play.t, "card": card, "winner": seat, "loser": play.seat}
    return [*((Decide, {"decision": decision}) for decision in decisions), (AwardRace, race)]


def any_command(pick, game):
    topics, common = [about_the_table(pick, game)], {"game": game.id, "confirmed": pick([True, False])}
    if game.hands:
        hand = pick(game.hands)
        about_it = [about_a_hand(pick, game), *([about_a_play(pick, pick(hand.plays))] if hand.plays else [])]
        topics += ([(kind, {"hand": hand.id, **fields}) for kind, fields in choices] for choices in about_it)
    kind, fields = pick(pick(topics))
    return kind(**common, **fields)


def hands_that(game, count):
    pairs = zip(game.hands, game.result.hands, strict=False)
    return {hand.id for hand, result in pairs if hand.result.counted and result.counted == count}


def totals(game):
    played = {score.seat for hand in game.result.hands for score in hand.scores}
    return {seat: game.result.standings[seat].total for seat in played}


def surplus(hand):
    """How many more lake cards the seats have than were played there, or None if that cannot be said."""
    if all(score.sure and score.points is None for score in hand.result.scores) and (played := lake_cards(hand)):
        return sum(score.lake for score in hand.result.scores) - played.total()
    return None


def check_promises(command, before, after):
    """What holds across any command that is carried out."""
    entries = after.record.log[len(before.record.log) :]
    if totals(after) != totals(before):
        assert any(entry.can_be_undone or isinstance(entry.changes[0], Undone) for entry in entries), "no undo"
        assert log_lines(after) != log_lines(before), "no line in Changes"
    if not command.confirmed:
        assert before.result.winner in (None, after.result.winner), "a win was taken away unasked"
        assert not hands_that(before, True) & hands_that(after, False), "a hand was dropped unasked"
    if not (isinstance(command, CorrectHand) and command.game == before.id and (was := before.hand(command.hand))):
        return
    hand = after.hand(command.hand)
    if not command.confirmed and surplus(was) == 0:
        assert not surplus(hand), "the counts stopped adding up unasked"
    if command.claims and set(was.answers.callers or ()) - set(command.claims) and not was.asks_who_called:
        assert hand.asks_who_called or set(command.claims) <= set(was.answers.callers), "a claim was overruled"


class Evening(RuleBasedStateMachine):
    def __init__(self, folder, scripted):
        super().__init__()
        self.folder, self.session, self.scripted, self.done = folder, Session(folder), scripted, []
        self.checked = set()

    def teardown(self):
        self.session.__exit__()

    def games(self):
        return {game_id: self.session.game(game_id) for game_id in self.session.snapshot.listings}

    def draft(self):
        return Draft(self.session.snapshot)

    def any_game(self, pick):
        """The one on the table is the likeliest."""
        return pick([self.session.current, pick(list(self.games().values()))])

    @initialize(chance=CHANCE)
    def start(self, chance):
        self.scripted.meet(self.session, "Di", "Ed", "Flo")
        part = RecordingPart(path=Path("game.mp4"), title="game.mp4", fingerprint="0", start=0, seconds=40)
        recording = self.session.write(add_part, part, None, bool).id
        for place in SEATS:
            self.session.write(move_place, recording, place, (300 * place, 100))
        self.session.write(add_recorded_hand, recording, chance.choice(ACCOUNTS))
        sheet = self.scripted.start(self.session, ("Ann", "Bo", "Cy"), replace(NNA, name=SCORE_SHEET, hands=1))
        sheet.type_in((5, 0), (4, 2), (0, 9))
        for is_won in chance.sample([True, False], 2):
            game = self.scripted.start(self.session, ("Ann", "Bo", "Cy"), replace(NNA, name="house", target=TARGET))
            game.type_in((TARGET if is_won else 5, 0), (4, 2), (0, 9))
            if not is_won:
                game.see(chance.choice(ACCOUNTS))

    @precondition(lambda self: len(self.session.current.seats) >= 3 and not self.session.current.is_in_play)
    @rule(account=st.sampled_from(ACCOUNTS), stage=st.sampled_from(Stage))
    def camera_sees_a_hand(self, account, stage):
        if len((game := self.session.write(for_next_hand).game).seats) >= 3:
            self.session.write(begin_hand, game.id, account, stage)

    @precondition(lambda self: self.session.current.open_hand)
    @rule(account=st.sampled_from(ACCOUNTS), stage=st.sampled_from(Stage))
    def camera_revises_it(self, account, stage):
        game = self.session.current
        self.session.write(revise_hand, game.id, game.open_hand.id, account, stage)

    @rule(chance=CHANCE)
    def command(self, chance):
        for _ in range(COMMANDS_A_STEP):
            self.check_setting_up_after_a_win(chance.choice)
            game = self.any_game(chance.choice)
            if self.send(any_command(chance.choice, game)) and game.id in self.session.snapshot.listings:
                self.check_saving_what_is_shown(self.session.game(game.id))
                if chance.random() < 1 / 3:
                    self.check_undoing(game)
            self.what_is_shown_is_what_the_log_gives()

    @rule(chance=CHANCE)
    def undo_any(self, chance):
        if log := (game := self.any_game(chance.choice)).record.log:
            self.send(UndoEntry(game=game.id, entry=chance.randint(1, len(log)), confirmed=chance.random() < 0.5))

    @precondition(lambda self: self.done)
    @rule(chance=CHANCE)
    def repeat(self, chance):
        before = self.session.snapshot
        assert not self.session.do(chance.choice(self.done))
        assert self.session.snapshot is before

    @rule(chance=CHANCE)
    def dispute_a_vote(self, chance):
        """Neither a voter's later accusation nor a failed vote on a further remedy changes what a vote decided."""
        game, draft = self.any_game(chance.choice), self.draft()
        first_plays = [(hand, known.now) for hand in game.hands[-1:] for known in hand.plays[:1] if known.now]
        for hand, play in first_plays:
            charge = {"t": play.t, "seat": play.seat, "card": card_name(play.cards[0]), "foul": "illegal_lake"}
            voter, points = (play.seat + 1) % 3, []
            with suppress(InputError):  # The voter may be involved already.
                for decision in (
                    Ruled(**charge, remedy="deduct", points=7, vote=Ballot(ayes=(voter,), noes=())),
                    Ruled(**charge, remedy="void", vote=Ballot(ayes=(), noes=(voter,))),
                    Accused(**charge, by=voter),
                ):
                    Decide(game=game.id, hand=hand.id, decision=decision, confirmed=True).carry_out(draft)
                    points.append([score.score for score in draft.game(game.id).hand(hand.id).result.scores])
            assert points == points[:1] * len(points)

    @rule()
    def save_a_count_and_remove_a_play(self):
        """A count that was saved as shown is confirmed, so it outweighs the plays."""
        hands = [(game, hand) for game in self.games().values() for hand in game.hands if hand.plays and not hand.moved]
        plays = [(game, hand, known) for game, hand in hands[:2] for known in hand.plays]
        for game, hand, known in plays:
            draft, common = self.draft(), {"game": game.id, "hand": hand.id, "confirmed": True}
            for score in (one for one in hand.result.scores if one.seat == known.first.seat and one.points is None):
                with suppress(InputError):
                    counted = Counted(seat=score.seat, lake=score.lake, nertz_left=score.nertz_left)
                    CorrectHand(**common, counts=[counted]).carry_out(draft)
                    Decide(**common, decision=Corrected(play=known.id, truth=None)).carry_out(draft)
                    after = draft.game(game.id).hand(hand.id).result.scores
                    assert (score.seat, score.lake, score.nertz_left) in [(s.seat, s.lake, s.nertz_left) for s in after]

    @rule(seat=st.sampled_from(SEATS), lake=st.sampled_from(LAKE))
    def count_again(self, seat, lake):
        for game in self.games().values():
            for hand in (hand for hand in game.hands if surplus(hand) == 0):
                self.send(CorrectHand(game=game.id, hand=hand.id, counts=[Counted(seat=seat, lake=lake)]))

    @rule(points=st.sampled_from([7, 28]), confirmed=st.booleans())
    def give_a_head_start(self, points, confirmed):
        game = self.session.current.id
        self.send(EditPerson(game=game, person="Cy", handicap={"head_start": points}, confirmed=confirmed))

    @rule(chance=CHANCE)
    def continue_any(self, chance):
        self.send(ContinueGame(game=chance.choice(list(self.games())), confirmed=True))

    @rule(name=st.sampled_from(["casual", "nna"]))
    def choose_the_recordings_rules(self, name):
        self.send(ChooseRecordingRules(game=self.session.snapshot.recordings()[0].id, name=name))

    @rule()
    def restart(self):
        before, current = self.games(), self.session.current.id
        self.session.__exit__()
        self.session = Session(self.folder)
        assert self.session.current.id == current
        assert list(self.games()) == list(before)
        for game_id, game in self.games().items():
            assert shown(game) == shown(judge(before[game_id].record.with_hands_closed(), roster=game.roster))
        logged = {(game.id, entry.command) for game in before.values() for entry in game.record.log}
        self.done = [command for command in self.done if (command.game, command.id) in logged]

    @invariant()
    def no_game_is_played_by_a_score_sheets_rules(self):
        assert self.session.current.rules.name != SCORE_SHEET

    @invariant()
    def what_is_shown_is_what_the_log_gives(self):
        for game in set(self.games().values()) - self.checked:
            self.checked.add(game)
            afresh = judge(game.record, roster=game.roster)
            assert shown(game) == shown(afresh)
            assert self.session.snapshot.listings[game.id] == listing_of(afresh)
            exported = judge_game(parse_game(write_game(game.result.game)))
            assert [seat.total for seat in shown(game)[0].seats] == [seat.total for seat in exported.standings]
            for hand in game.hands:
                for score in hand.result.scores:
                    is_possible = -2 * hand.rules.nertz_pile_for(score.seat) <= (score.points or 0) <= 52
                    assert is_possible or not score.sure or game.rules.name == SCORE_SHEET
                    assert (score.rests_on == "typed") == (score.seat in hand.answers.counts)
            for hand in game.hands[-2:]:
                Timeline(game, hand, None).moments()

    def check_saving_what_is_shown(self, game):
        """Confirming a doubtful count may settle another seat's, but must leave its own score as it was shown."""
        for hand in view_game(game, hold_flags=False).hands:
            if hand.stage is Stage.PLAYING:
                continue
            counts = {score.seat: as_shown(score) for score in hand.scores}
            sure = [counts[score.seat] for score in hand.scores if score.sure]
            callers = None if any(asked.seat is None for asked in hand.questions) else hand.callers
            draft = self.draft()
            CorrectHand(game=game.id, hand=hand.id, counts=sure, callers=callers, mark=hand.mark).run(draft)
            saved = draft.game(game.id)
            assert [seat.total for seat in saved.result.standings] == [seat.total for seat in game.result.standings]
            assert {count.seat for count in sure} <= saved.hand(hand.id).answers.counts.keys()
            for score in (score for score in hand.scores if not score.sure):
                draft = self.draft()
                with suppress(InputError):  # The camera's count may be one that no deal could give.
                    CorrectHand(game=game.id, hand=hand.id, counts=[counts[score.seat]], confirmed=True).carry_out(
                        draft
                    )
                after = draft.game(game.id).hand(hand.id).result.scores
                assert [one.score for one in after if one.seat == score.seat] == [score.score]

    def check_setting_up_after_a_win(self, pick):
        """Each command is tried on a draft, since the first to be published would leave no won game on the table."""
        if not (game := self.session.current).is_won or game.is_in_play:
            return
        for kind, fields in about_the_table(pick, game):
            if kind not in (CorrectPlayers, EditPerson):
                draft = self.draft()
                with suppress(InputError):
                    kind(game=game.id, confirmed=True, **fields).carry_out(draft)
                assert draft.game(game.id).result == game.result

    def check_undoing(self, before):
        log = self.session.game(before.id).record.log
        if len(log) == len(before.record.log) + 1 and log[-1].can_be_undone:
            assert self.send(UndoEntry(game=before.id, entry=len(log), confirmed=True))
            assert scores(self.session.game(before.id)) == scores(before)

    def send(self, command):
        """False if it is refused."""
        snapshot, before = self.session.snapshot, self.games()
        try:
            assert self.session.do(command)
        except InputError:
            assert self.session.snapshot is snapshot
            return False
        self.done.append(command)
        after = self.games()
        for game in before.values():
            if game.id in after:
                check_promises(command, game, after[game.id])
            if game.id != command.game and not (isinstance(command, EditPerson) and game is snapshot.current):
                is_left = isinstance(command, ContinueGame) and game is snapshot.current
                assert after[game.id].record == (game.record.with_hands_closed() if is_left else game.record)
        return True


@pytest.mark.slow
def test_no_run_of_commands_makes_the_record_contradict_itself(tmp_path, scripted):
    folders = (tmp_path / str(number) for number in count())
    run_state_machine_as_test(
        lambda: Evening(next(folders), scripted),
        settings=settings(
            max_examples=EXAMPLES,
            stateful_step_count=25,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],  # Shrinking a run of true random commands takes many minutes, and gains little.
            suppress_health_check=list(HealthCheck),
        ),
    )
