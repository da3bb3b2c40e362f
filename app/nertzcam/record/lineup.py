"""Who is at the table, as the log has it."""

from collections.abc import Iterator, Sequence

from nertzcam.record.changes import Guessed, Named, Sat, SeatsChecked
from nertzcam.record.game import GameRecord, Lineup
from nertzcam.record.judged_hand import JudgedHand


def lineup_of(record: GameRecord) -> Lineup:
    players = dict(enumerate(record.players)) | {named.seat: named.players for _, named in record.changes(Named)}
    return tuple(players.get(seat, ()) for seat in range(len(record.places)))


def playing(record: GameRecord, lineup: Lineup, hands: Sequence[JudgedHand]) -> Iterator[int]:
    """The seats that are expected in the next hand."""
    last_dealt = {seat: hand.id for hand in hands for seat in hand.seats}
    sat = ((entry.hand or 0, change) for entry, change in record.changes(Sat))
    said = {change.seat: change.playing for first, change in sat if first > last_dealt.get(change.seat, 0)}
    return (seat for seat, players in enumerate(lineup) if said.get(seat, seat in last_dealt or players))


def guesses(record: GameRecord) -> dict[int, int]:
    """Each seat whose place no one has checked, with the first hand that it would play there."""
    guessed: dict[int, int] = {}
    for entry in record.standing.values():
        for change in entry.changes:
            if isinstance(change, Guessed):
                guessed[change.seat] = entry.hand or 1
            elif isinstance(change, SeatsChecked):
                guessed.clear()
    return guessed
