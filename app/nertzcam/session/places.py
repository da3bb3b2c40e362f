"""The camera's reports that it can no longer tell who sits where, for `Session.write`."""

from dataclasses import replace

from nertzcam.record.changes import Guessed
from nertzcam.session.draft import Draft


def forget_places(draft: Draft) -> None:
    """The picture is a new one, so a row that lies where someone's used to lie need not be theirs."""
    record = draft.current.record
    if any(record.places):
        draft.put(replace(record, places=(None,) * len(record.places)))


def ask_about_strangers(draft: Draft, game_id: str) -> None:
    """If the hand on the table has a new seat with no name, and lacks someone who was expected, that may be them."""
    game = draft.current
    if game.id != game_id or not (hand := game.open_hand) or not (absent := game.playing.difference(hand.seats)):
        return
    known = {seat for earlier in game.hands[:-1] for seat in earlier.seats}
    asked = {change.seat for entry in game.record.log for change in entry.changes if isinstance(change, Guessed)}
    strangers = {seat for seat in hand.seats if not game.lineup[seat]} - known - asked
    # If several have moved then the camera probably has, and the rest lie at a known place only by chance.
    doubted = hand.seats if min(len(strangers), len(absent)) > 1 else sorted(strangers)
    draft.log(game, [Guessed(seat=seat) for seat in doubted if seat not in game.guessed], hand.id)
