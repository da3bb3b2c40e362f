"""Which rulings are in force, and their effects. They never overwrite the plays, so undoing one is leaving it out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from nertz_engine.disputes import could_mean, same_moment
from nertz_engine.events import Accusation, Event, Note, Play, Stack
from nertz_engine.moved import moved_card, moved_cards
from nertz_engine.record import Hand, Remedy, Ruling, Undo
from nertz_engine.results import Flag, Judged, Status
from nertz_engine.rules import Rules
from nertz_engine.scoring import Tally

_VOTE_FAILED = "Without the seats involved, the vote had no majority, so the play stands."
_FURTHER_VOTE_FAILED = "A vote on a further remedy had no majority, so the ruling stays as it was."


def in_force(hand: Hand) -> tuple[dict[int, Ruling], list[Note]]:
    """The rulings that stand, by their indices in `hand.rulings`, and a note for each that is a vote that failed.

    Such a vote stands as a dismissal, but takes away no remedy that the charge has already.
    """
    charges: dict[object, dict[Remedy | None, tuple[int, Ruling]]] = {}
    failed = set()
    for number, made in _not_undone(hand.rulings):
        # A charge may have several remedies, but each only once.
        remedies = charges.setdefault((made.t, made.seat, made.foul, made.card), {})
        remedies.pop(None, None)
        if _vote_fails(made, hand.events):
            failed.add(number)
            remedies[None] = number, replace(made, remedy=None)
            continue
        if made.remedy is None:
            remedies.clear()
        remedies[made.remedy] = number, made
    notes = [
        Note(ruling.t, _FURTHER_VOTE_FAILED if len(remedies) > 1 else _VOTE_FAILED, ruling.seat)
        for remedies in charges.values()
        for number, ruling in remedies.values()
        if number in failed
    ]
    return dict(numbered for remedies in charges.values() for numbered in remedies.values()), notes


def concerns(ruling: Ruling, accusation: Accusation) -> bool:
    return (ruling.seat, ruling.foul) == (accusation.seat, accusation.foul) and same_moment(ruling.t, accusation.t)


def _not_undone(rulings: Iterable[Ruling | Undo]) -> list[tuple[int, Ruling]]:
    standing: list[tuple[int, Ruling]] = []
    for number, ruling in enumerate(rulings):
        if isinstance(ruling, Ruling):
            standing.append((number, ruling))
        elif same := [i for i, (_, made) in enumerate(standing) if (made.t, made.seat) == (ruling.t, ruling.seat)]:
            del standing[same[-1]]
    return standing


def _vote_fails(ruling: Ruling, events: Iterable[Event]) -> bool:
    if ruling.vote is None:
        return False
    barred = set(involved(ruling, events))
    return len(set(ruling.vote.ayes) - barred) <= len(set(ruling.vote.noes) - barred)


def involved(ruling: Ruling, events: Iterable[Event]) -> Iterator[int]:
    """The accused, the accusers and, when a card is to be taken back, the seats that raced with the same one."""
    yield ruling.seat
    race = ruling.remedy is Remedy.TAKE_BACK and ruling.card is not None
    for event in events:
        if isinstance(event, Accusation) and event.by is not None and concerns(ruling, event):
            yield event.by
        elif race and isinstance(event, Play | Stack) and could_mean(event, ruling.t, ruling.card):
            yield event.seat


def mark_flags(flags: list[Flag], rulings: Iterable[Ruling], rules: Rules) -> None:
    """Uphold or dismiss the flag that each ruling means. A foul that only people saw gets a flag of its own."""
    # Dismissals go first, so that a flag with any remedy ends as upheld.
    for ruling in sorted(rulings, key=lambda ruling: ruling.remedy is not None):
        status = Status.DISMISSED if ruling.remedy is None else Status.UPHELD
        meant = [
            (abs(flag.t - ruling.t), index)
            for index, flag in enumerate(flags)
            if (flag.seat, flag.kind) == (ruling.seat, ruling.foul)
            and same_moment(flag.t, ruling.t)
            and (ruling.card is None or flag.card in (None, ruling.card))
        ]
        if meant:
            _, index = min(meant)
            flags[index] = replace(flags[index], status=status)
        elif status is Status.UPHELD and ruling.foul is not None:
            reason = "The table found so by a vote." if ruling.vote else "The referee found so."
            penalty = rules.penalty_for(ruling.foul)
            flags.append(Flag(ruling.t, ruling.seat, ruling.foul, ruling.card, reason, penalty, status))


def carry_out(
    rulings: Mapping[int, Ruling], judged: Sequence[Judged], tallies: Mapping[int, Tally], rules: Rules
) -> list[Note]:
    """Apply the remedies to the tallies, and return the notes that they call for."""
    notes = []
    for ruling in rulings.values():
        match ruling.remedy:
            case Remedy.DEDUCT:
                proposed = rules.penalty_for(ruling.foul) if ruling.foul else 0
                tallies[ruling.seat].penalty += proposed if ruling.points is None else -abs(ruling.points)
            case Remedy.WARN:
                notes.append(Note(ruling.t, f"Seat {ruling.seat} was warned.", ruling.seat, ruling.foul))
            case Remedy.RETURN | Remedy.TAKE_BACK if not moved_card(judged, ruling):
                tallies[ruling.seat].sure = False
                text = "A ruling moves a card, but no such play is on record then: correct its time or its card."
                notes.append(Note(ruling.t, text, ruling.seat))
    for moved in moved_cards(judged, rulings).values():
        tallies[moved.play.seat].move(moved)
    return notes
