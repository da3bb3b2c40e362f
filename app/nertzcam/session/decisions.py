"""Commands about one moment of a hand: rulings, and corrections to what the camera saw."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from nertz_engine import InputError, Lake, Remedy
from nertz_engine.disputes import could_mean, same_moment
from nertz_engine.rulings import involved
from nertz_engine.settings import MAX_COLUMNS
from nertzcam.output.game_json import card_name
from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.record.changes import (
    Accused,
    ActualPlay,
    Added,
    Change,
    Corrected,
    Decision,
    Entry,
    NoShout,
    Raced,
    Ruled,
    RulesChosen,
    TimedOut,
    Undone,
)
from nertzcam.record.fields import CardName, EntryNumber, HandId, SeatId, Time
from nertzcam.record.plays import KnownPlay, as_actual_play, find_play, origin_of, parse_card
from nertzcam.record.rulings import is_about, ruling_of
from nertzcam.session.command import Command, Rank, RefereeCommand, hand_named
from nertzcam.session.contradictions import lake_cards, refuse_contradictions
from nertzcam.session.draft import Draft
from nertzcam.session.recordings import reanalyse_if_needed

_MOST_RULINGS = 100
_ONE_SEAT_RACE = "A race needs two seats; choose another rival."
_STALE_PLAY = "That play has been changed or removed meanwhile; look at it again."


class Decide(Command):
    """Log a decision about one moment.

    In a recording, a decision that has a time needs no `hand`: it joins whichever is found there.
    """

    kind: Literal["decide"] = "decide"
    hand: HandId | None = None
    decision: Annotated[Decision, Field(discriminator="kind")]

    def needs(self) -> Rank:
        return "guest" if isinstance(self.decision, Accused | NoShout | TimedOut) else "referee"

    def carry_out(self, draft: Draft) -> None:
        game, decision = draft.game(self.game), self.decision
        if game.spans and not isinstance(decision, Corrected):
            hand = game.hand(game.spans.hand_at(decision.t))
            after = draft.log(game, _news(game, hand, [decision]), about=decision.t)
        else:
            hand = hand_named(game, self.hand)
            after = draft.log_in(game, hand, _news(game, hand, [decision]))
        refuse_contradictions(game, after)


class RuleTogether(RefereeCommand):
    """Make several rulings on one hand as one decision, which is undone whole."""

    kind: Literal["rule_together"] = "rule_together"
    hand: HandId
    rulings: Annotated[tuple[Ruled, ...], Field(min_length=1, max_length=_MOST_RULINGS)]

    def carry_out(self, draft: Draft) -> None:
        game = draft.game(self.game)
        hand = hand_named(game, self.hand)
        refuse_contradictions(game, draft.log_in(game, hand, _news(game, hand, self.rulings)))


class AwardRace(RefereeCommand):
    """Give a lake card, for which two seats raced at `t`, to one of them."""

    kind: Literal["award_race"] = "award_race"
    hand: HandId
    t: Time
    card: CardName
    winner: SeatId
    loser: SeatId

    def carry_out(self, draft: Draft) -> None:
        game = draft.game(self.game)
        hand = hand_named(game, self.hand)
        if self.winner == self.loser:
            raise InputError(_ONE_SEAT_RACE)
        changes = award(hand, self.t, self.card, self.winner, self.loser)
        refuse_contradictions(game, draft.log_in(game, hand, changes))


class UndoEntry(RefereeCommand):
    """Undo one entry of the log."""

    kind: Literal["undo"] = "undo"
    entry: EntryNumber

    def carry_out(self, draft: Draft) -> None:
        game = draft.game(self.game)
        log = game.record.log
        if self.entry > len(log) or not log[self.entry - 1].can_be_undone:
            raise InputError("There is no such change to undo; reload the page.")
        if self.entry in game.record.undone():
            raise InputError("That change has been undone already; reload the page.")
        if _is_built_on(log[self.entry - 1], log[self.entry :]):
            raise InputError("The piles have been changed since, under these rules; choose the old rules in Set-up.")
        refuse_contradictions(game, reanalyse_if_needed(draft, game, draft.log(game, [Undone(entry=self.entry)])))


def award(hand: JudgedHand, t: float, card: str, winner: int, loser: int) -> list[Change]:
    """The changes that give a race to `winner`. There are none if it has the card already, or cannot have it."""
    raced = {
        play.seat: (known, play)
        for known in hand.plays
        if (play := known.now) and isinstance(play.target, Lake) and could_mean(play, t, parse_card(card))
    }
    if len({raced[seat][1].target for seat in (winner, loser) if seat in raced} - {Lake(None)}) > 1:
        return []  # Each laid its own copy on a different pile, so neither lost.
    moved = {moved.play: ruling for ruling, moved in hand.moved.items()}
    changes: list[Change] = []
    if winner in raced and (ruling := moved.get(raced[winner][1])):
        if ruling.foul:
            return []
        changes.append(
            Ruled(t=ruling.t, seat=winner, card=card_name(ruling.card), play=raced[winner][0].id, remedy=None)
        )
    if loser in raced and raced[loser][1] not in moved:
        known, play = raced[loser]
        if winner in raced:
            changes.append(Ruled(t=play.t, seat=loser, card=card, play=known.id, remedy=Remedy.TAKE_BACK))
        elif (winner, parse_card(card)) not in lake_cards(hand):
            changes.append(Corrected(play=known.id, truth=_with_origin(known, ActualPlay(seat=winner, card=card))))
    return changes


def may_vote(game: JudgedGame, hand: JudgedHand | None, ruled: Ruled) -> set[int]:
    """The seats that may vote on a ruling: those with a name or a score that are not involved."""
    known = {number for number, seat in enumerate(game.seats) if seat.players}
    known |= {seat for each in game.hands for seat in each.seats}
    return known - set(involved(ruling_of(ruled), hand.result.hand.events if hand else ()))


def _is_built_on(entry: Entry, later: Sequence[Entry]) -> bool:
    """Whether the entry is a rescoring that a later change to the piles depends on.

    That change restates all the rules, so it would keep the rescoring in force after an undo.
    """
    changes = (change for each in later for change in each.changes)
    is_restated = any(isinstance(change, RulesChosen) and not change.rescored for change in changes)
    return isinstance(entry.changes[0], RulesChosen) and is_restated


def _news(game: JudgedGame, hand: JudgedHand | None, decisions: Sequence[Decision]) -> list[Decision]:
    """The decisions as they are to be logged, less any that would change nothing."""
    checked = (_checked(game, hand, decision) for decision in decisions)
    return [change for change in checked if change and not (hand and change in hand.standing())]


def _checked(game: JudgedGame, hand: JudgedHand | None, decision: Decision) -> Decision | None:
    match decision:
        case Ruled():
            _check_vote(game, hand, decision)
            return _tied_to_its_play(hand, decision) if hand else decision
        case Corrected() if hand:
            return _correction(hand, decision)
        case Raced() if decision.seat == decision.rival:
            raise InputError(_ONE_SEAT_RACE)
        case Accused() if decision.seat == decision.by:
            raise InputError("No one can accuse themselves; choose another accuser, or another player.")
        case Added() if decision.to != "lake" and (decision.pile or 0) >= MAX_COLUMNS:
            raise InputError(f"A river has {MAX_COLUMNS} columns at most; choose one of them.")
    return decision


def _check_vote(game: JudgedGame, hand: JudgedHand | None, ruled: Ruled) -> None:
    if not ruled.vote:
        return
    voters = (*ruled.vote.ayes, *ruled.vote.noes)
    if not voters or len(set(voters)) < len(voters):
        raise InputError(
            "A vote needs a voter, and each may vote once; record how they voted, or let the referee rule."
        )
    for seat in sorted(set(voters) - may_vote(game, hand, ruled)):
        raise InputError(
            f"{game.words.name(seat)} is involved, or not playing, and so has no vote; leave that one out."
        )


def _tied_to_its_play(hand: JudgedHand, ruled: Ruled) -> Ruled:
    if ruled.play:
        if not is_about(ruled, find_play(hand.plays, ruled.play)):
            raise InputError(_STALE_PLAY)
        return ruled
    meant = [
        known for known in hand.plays if ruled.card and is_about(ruled, known) and same_moment(known.first.t, ruled.t)
    ]
    known = min(meant, key=lambda known: abs(known.first.t - ruled.t), default=None)
    return ruled.model_copy(update={"play": known.id if known else None})


def _correction(hand: JudgedHand, corrected: Corrected) -> Corrected | None:
    if not (known := find_play(hand.plays, corrected.play)) or (corrected.truth and not known.now):
        raise InputError(_STALE_PLAY)
    truth = corrected.truth and _with_origin(known, corrected.truth)
    return None if truth == as_actual_play(known.now) else Corrected(play=corrected.play, truth=truth)


def _with_origin(known: KnownPlay, truth: ActualPlay) -> ActualPlay:
    """The correction, with the origin that the camera saw if it gives the card back to the seat seen to play it."""
    goes_back = known.now and known.now.seat != truth.seat == known.first.seat and truth.origin is None
    return truth.model_copy(update={"origin": origin_of(known.first.source)}) if goes_back else truth
