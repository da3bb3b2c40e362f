"""The log in sentences. What became of each change is taken from the judged game, so the two cannot disagree."""

from pydantic import BaseModel

from nertz_engine import Accusation
from nertzcam.record import JudgedGame, JudgedHand, changes
from nertzcam.record.changes import Change, Entry
from nertzcam.record.fields import Speaker
from nertzcam.record.judged_game import as_dealt
from nertzcam.record.logged import Effect
from nertzcam.record.plays import as_actual_play, find_play
from nertzcam.record.wording import isolated
from nertzcam.review.charges import is_ruled_on, outcome_of, reason_of

_MARKS = {"counts": "The hand counts.", "warm_up": "The hand is a warm-up.", "void": "The hand is void."}
_COUNTS = {"lake": "in the lake", "nertz_left": "left in the Nertz pile", "kings": "kings"}
_WHY_NOT = {
    Effect.REPLACED: "Replaced by a later change.",
    Effect.LAPSED: "No longer applies.",
    Effect.UNDONE: "Undone.",
}


class LogLine(BaseModel):
    """One change in words.

    `entry` is the number by which it is undone, with any other lines that have the same. `hand` is 0 for none.
    """

    entry: int
    by: Speaker
    hand: int
    text: str
    effect: Effect
    why_not: str


def log_lines(game: JudgedGame, open_accusations: bool = True) -> list[LogLine]:
    """A line for each change that bears on a score. Naming a seat is not one."""
    undone = game.record.undone()
    applied = {each.key: each.change for hand in game.hands for each in hand.changes}
    lines = []
    for number, entry in enumerate(game.record.log, 1):
        hand = game.hand_of(entry)
        for index, change in enumerate(entry.changes if entry.can_be_undone else ()):
            if number in undone:
                effect = Effect.UNDONE
            elif hand and (number, index) in applied:
                change = applied[number, index]
                effect = hand.effects.get((number, index), Effect.STANDS)
            else:
                effect = _effect_on_the_game(game, entry, change)
            if (text := _describe(change, hand)) and (open_accusations or not _is_open_accusation(change, hand)):
                line = LogLine(
                    entry=number,
                    by=entry.by,
                    hand=game.number_of(hand) if hand else 0,
                    text=game.words.say(text) + reason_of(change) + _name_of_rules(change),
                    effect=effect,
                    why_not=_WHY_NOT.get(effect, ""),
                )
                lines.append(line)
    return lines


def _effect_on_the_game(game: JudgedGame, entry: Entry, change: Change) -> Effect:
    """What became of a change that belongs to no hand."""
    match change:
        case changes.RulesChosen():
            return Effect.STANDS if as_dealt(change.rules, game.rules) == game.rules else Effect.REPLACED
        case changes.Marked() if entry.hand == game.record.next_hand:
            return Effect.STANDS if change.mark == game.next_mark else Effect.REPLACED
    return Effect.STANDS if isinstance(change, changes.Swapped) else Effect.LAPSED


def _describe(change: Change, hand: JudgedHand | None) -> str | None:
    match change:
        case changes.Ruled():
            foul, card = change.foul.label if change.foul else "a play", f" ({change.card})" if change.card else ""
            return f"Seat {change.seat}, {foul}{card}: {outcome_of(change, hand)}."
        case changes.Corrected():
            return _correction(change, hand)
        case changes.Added():
            return f"Seat {change.seat} played the {change.card} to the {'lake' if change.to == 'lake' else 'river'}."
        case changes.Accused():
            by = "" if change.by is None else f" by seat {change.by}"
            return f"Seat {change.seat} was accused{by}: {change.foul.label}."
        case changes.Audited():
            return f"Seat {change.seat} was {'to be audited, which was declined' if change.declined else 'audited'}."
        case changes.Raced():
            return f"The race between seats {change.seat} and {change.rival} was timed frame by frame."
        case changes.TimedOut():
            return f"Seat {change.seat} called a timeout."
        case changes.NoShout():
            return "No one called too soon, where the camera asked."
    return _scoring(change, hand)


def _scoring(change: Change, hand: JudgedHand | None) -> str | None:
    match change:
        case changes.Counted(points=int()):
            return f"The cards of seat {change.seat} scored {change.points}."
        case changes.Counted():
            counts = ", ".join(f"{count} {_COUNTS[name]}" for name, count in change.given().items())
            is_moved = hand and any(moved.play.seat == change.seat for moved in hand.moved.values())
            return f"Seat {change.seat} counted {counts}{', before a ruling moved a card' if is_moved else ''}."
        case changes.Called():
            callers = " and ".join(f"Seat {seat}" for seat in change.seats) or "No one"
            return f"{callers} each claimed the call." if change.disputed else f"{callers} called Nertz."
        case changes.LeftOut():
            return f"Seat {change.seat} did not play this hand."
        case changes.Finished():
            return "The game was finished after this hand."
        case changes.Marked():
            return _MARKS[change.mark]
        case changes.Typed():
            return "The hand was typed in."
        case changes.Swapped():
            return f"Seats {change.seats[0]} and {change.seats[1]} changed places."
        case changes.RulesChosen():
            starts = [f"{one.head_start} for seat {one.seat}" for one in change.rules.handicaps if one.head_start]
            ending = f", with a head start of {' and '.join(starts)}" if starts else ""
            return f"The game was scored again{ending}."
    return None


def _name_of_rules(change: Change) -> str:
    """It is someone's own text, so it follows the sentence and is not reworded with it."""
    return f" Rules: {isolated(change.rules.name)}." if isinstance(change, changes.RulesChosen) else ""


def _is_open_accusation(change: Change, hand: JudgedHand | None) -> bool:
    if not isinstance(change, changes.Accused):
        return False
    return not (hand and is_ruled_on(hand, Accusation(change.t, change.seat, change.foul)))


def _correction(corrected: changes.Corrected, hand: JudgedHand | None) -> str:
    known = find_play(hand.plays, corrected.play) if hand else None
    play = f"The {known.first.cards[0] or 'unread card'} of seat {known.first.seat}" if known else "A play"
    if not (truth := corrected.truth):
        return f"{play} was not played."
    if known and truth == as_actual_play(known.first):
        return f"{play} was as first recorded."
    origin = {"nertz": "Nertz pile", None: None}.get(truth.origin, truth.origin)
    return f"{play} was the {truth.card} of seat {truth.seat}{f', from the {origin}' if origin else ''}."
