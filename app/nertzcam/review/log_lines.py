"""The log in sentences. What became of each change is taken from the judged game, so the two cannot disagree."""

from collections.abc import Iterator

from pydantic import BaseModel

from nertz_engine import Accusation, Remedy
from nertz_engine.disputes import same_moment
from nertz_engine.rulings import concerns
from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.record.changes import (
    Accused,
    Added,
    Audited,
    Called,
    Change,
    Corrected,
    Counted,
    Entry,
    Finished,
    LeftOut,
    Marked,
    NoShout,
    Raced,
    Ruled,
    RulesChosen,
    Swapped,
    TimedOut,
    Typed,
)
from nertzcam.record.fields import Speaker
from nertzcam.record.judged_game import as_dealt
from nertzcam.record.logged import Effect
from nertzcam.record.plays import as_actual_play, find_play
from nertzcam.record.rulings import carries, ruling_of
from nertzcam.record.wording import isolated

_MARKS = {"counts": "The hand counts.", "warm_up": "The hand is a warm-up.", "void": "The hand is void."}
_COUNTS = {"lake": "in the lake", "nertz_left": "left in the Nertz pile", "kings": "kings"}
_REMEDIES = {
    Remedy.WARN: "a warning",
    Remedy.RETURN: "the card goes to the Nertz pile",
    Remedy.TAKE_BACK: "the card is taken back",
    Remedy.VOID: "the hand is void",
}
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
    words = game.words
    numbers = {hand: number for number, hand in enumerate(game.hands, 1)}
    return [
        LogLine(
            entry=number,
            by=entry.by,
            hand=numbers[hand] if hand else 0,
            text=words.say(text) + reason_of(change),
            effect=effect,
            why_not=_WHY_NOT.get(effect, ""),
        )
        for number, entry, hand, change, effect in _outcomes(game)
        if (text := _describe(change, hand)) and (open_accusations or not _is_open_accusation(change, hand))
    ]


def _outcomes(game: JudgedGame) -> Iterator[tuple[int, Entry, JudgedHand | None, Change, Effect]]:
    undone = game.record.undone()
    applied = {each.key: each.change for hand in game.hands for each in hand.changes}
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
            yield number, entry, hand, change, effect


def _effect_on_the_game(game: JudgedGame, entry: Entry, change: Change) -> Effect:
    """What became of a change that belongs to no hand."""
    match change:
        case RulesChosen():
            return Effect.STANDS if as_dealt(change.rules, game.rules) == game.rules else Effect.REPLACED
        case Marked() if entry.hand == game.record.next_hand:
            return Effect.STANDS if change.mark == game.next_mark else Effect.REPLACED
    return Effect.STANDS if isinstance(change, Swapped) else Effect.LAPSED


def _describe(change: Change, hand: JudgedHand | None) -> str | None:
    match change:
        case Ruled():
            return _ruling(change, hand)
        case Corrected():
            return _correction(change, hand)
        case Added():
            return f"Seat {change.seat} played the {change.card} to the {'lake' if change.to == 'lake' else 'river'}."
        case Accused():
            by = "" if change.by is None else f" by seat {change.by}"
            return f"Seat {change.seat} was accused{by}: {change.foul.label}."
        case Audited():
            return f"Seat {change.seat} was {'to be audited, which was declined' if change.declined else 'audited'}."
        case Raced():
            return f"The race between seats {change.seat} and {change.rival} was timed frame by frame."
        case TimedOut():
            return f"Seat {change.seat} called a timeout."
        case NoShout():
            return "No one called too soon, where the camera asked."
    return _scoring(change, hand)


def _scoring(change: Change, hand: JudgedHand | None) -> str | None:
    match change:
        case Counted(points=int()):
            return f"The cards of seat {change.seat} scored {change.points}."
        case Counted():
            counts = ", ".join(f"{count} {_COUNTS[name]}" for name, count in change.given().items())
            is_moved = hand and any(moved.play.seat == change.seat for moved in hand.moved.values())
            return f"Seat {change.seat} counted {counts}{', before a ruling moved a card' if is_moved else ''}."
        case Called():
            callers = " and ".join(f"Seat {seat}" for seat in change.seats) or "No one"
            return f"{callers} each claimed the call." if change.disputed else f"{callers} called Nertz."
        case LeftOut():
            return f"Seat {change.seat} did not play this hand."
        case Finished():
            return "The game was finished after this hand."
        case Marked():
            return _MARKS[change.mark]
        case Typed():
            return "The hand was typed in."
        case Swapped():
            return f"Seats {change.seats[0]} and {change.seats[1]} changed places."
        case RulesChosen():
            starts = [f"{one.head_start} for seat {one.seat}" for one in change.rules.handicaps if one.head_start]
            ending = f", with a head start of {' and '.join(starts)}" if starts else ""
            return f"The game was scored again, by {change.rules.name} rules{ending}."
    return None


def outcome_of(ruled: Ruled, hand: JudgedHand | None) -> str:
    """What was decided, as the end of a sentence."""
    if ruled.vote and not carries(ruled):
        return f"the vote was {len(ruled.vote.ayes)} for and {len(ruled.vote.noes)} against{_sequel(ruled, hand)}"
    if ruled.remedy is None:
        return "dismissed" if ruled.foul else "it stands"
    points = "the points in the rules" if ruled.points is None else f"{ruled.points} point{'s' * (ruled.points != 1)}"
    by_vote = f" by a vote of {len(ruled.vote.ayes)} to {len(ruled.vote.noes)}" if ruled.vote else ""
    return f"upheld{by_vote}, {_REMEDIES.get(ruled.remedy, f'{points} off')}"


def _sequel(failed: Ruled, hand: JudgedHand | None) -> str:
    """What follows from a vote that failed. Nothing does once it has been replaced or undone."""
    standing = [one for one in hand.standing() if isinstance(one, Ruled)] if hand else []
    if failed not in standing:
        return ""
    same = (one for one in standing if (one.seat, one.foul, one.card) == (failed.seat, failed.foul, failed.card))
    is_upheld = any(one.remedy and carries(one) and same_moment(one.t, failed.t) for one in same)
    return " a further remedy" if is_upheld else ", so the play stands"


def reason_of(change: Change) -> str:
    """A ruling's reason in quotes, to follow a sentence. It is someone's own text, so keep it from `Wording.say`."""
    return f" “{isolated(change.reason)}”" if isinstance(change, Ruled) and change.reason else ""


def _ruling(ruled: Ruled, hand: JudgedHand | None) -> str:
    card = f" ({ruled.card})" if ruled.card else ""
    return f"Seat {ruled.seat}, {ruled.foul.label if ruled.foul else 'a play'}{card}: {outcome_of(ruled, hand)}."


def _is_open_accusation(change: Change, hand: JudgedHand | None) -> bool:
    if not isinstance(change, Accused):
        return False
    accusation = Accusation(change.t, change.seat, change.foul)
    return not (hand and any(concerns(ruling_of(one), accusation) for one in hand.standing() if isinstance(one, Ruled)))


def _correction(corrected: Corrected, hand: JudgedHand | None) -> str:
    known = find_play(hand.plays, corrected.play) if hand else None
    play = f"The {known.first.cards[0] or 'unread card'} of seat {known.first.seat}" if known else "A play"
    if not (truth := corrected.truth):
        return f"{play} was not played."
    if known and truth == as_actual_play(known.first):
        return f"{play} was as first recorded."
    origin = {"nertz": "Nertz pile", None: None}.get(truth.origin, truth.origin)
    return f"{play} was the {truth.card} of seat {truth.seat}{f', from the {origin}' if origin else ''}."
