"""The camera's reports, for `Session.write`. A report on a live hand is ignored once its game has left the table."""

import time
from collections.abc import Collection
from dataclasses import replace
from itertools import chain

from nertz_engine import Hand, InputError
from nertz_engine.settings import MAX_SEATS
from nertz_vision.inference.pile_locations import PileLocations
from nertz_vision.sightings import Pixel
from nertzcam.record import HandRecord, JudgedGame, Stage
from nertzcam.record.changes import Guessed, PlayedOn
from nertzcam.record.fields import MAX_HANDS
from nertzcam.record.game import Video
from nertzcam.session.draft import Draft


def begin_hand(
    draft: Draft, game_id: str, account: Hand, stage: Stage, where: PileLocations | None = None
) -> int | None:
    """Add a hand and return its identity, or None if the game has left the table or is full."""
    game = draft.current
    if game.id != game_id or game.record.next_hand > MAX_HANDS:
        return None
    return draft.add_hand(game, account, stage, where).hands[-1].id


def revise_hand(
    draft: Draft, game_id: str, hand_id: int, account: Hand, stage: Stage, where: PileLocations | None = None
) -> None:
    """Replace the camera's account of a hand.

    A hand that is closed stays so. If play goes on, what people said of the hand's end no longer holds.
    """
    game = draft.current
    if game.id != game_id or not (hand := game.hand(hand_id)) or not (hand.stage.is_open or hand.stage is stage):
        return
    revised = replace(hand.record, account=account, stage=stage, where=where or hand.record.where)
    if revised != hand.record:
        game = draft.put(replace(game.record.with_hand(revised), touched=time.time()))
    if stage is Stage.PLAYING and hand.answers:
        draft.log(game, [PlayedOn()], hand_id)


def reopen_hand(draft: Draft, game_id: str, hand_id: int) -> bool:
    """Put a hand that was cut short back in play. False if it has been counted, or the game has moved on."""
    game = draft.current
    hand = game.hands[-1] if game.hands else None
    if not hand or (game.id, hand.id, hand.stage) != (game_id, hand_id, Stage.CUT) or hand.answers or game.is_won:
        return False
    draft.put(game.record.with_hand(replace(hand.record, stage=Stage.PLAYING)))
    return True


def stop_watching(draft: Draft) -> None:
    draft.close_hands(draft.current)


def add_recorded_hand(draft: Draft, game_id: str, account: Hand, where: PileLocations | None = None) -> None:
    """Add a hand found in a recording. It replaces any earlier account of the same time, and keeps its identity."""
    record = draft.game(game_id).record
    found = HandRecord(record.next_hand, account, Stage.OVER, record.rules, where)
    start, end = found.span
    same = [hand.id for hand in record.hands if hand.span[1] >= start and hand.span[0] <= end]
    others = tuple(hand for hand in record.hands if hand.id not in same)
    if len(others) >= MAX_HANDS:
        raise InputError(f"A game may have {MAX_HANDS} hands; open the rest as a game of its own.")
    draft.put(replace(record, hands=others).with_hand(replace(found, id=same[0]) if same else found))


def find_spare_place(draft: Draft, game_id: str, at: Pixel, taken: Collection[int]) -> int:
    """Choose a place for a row of cards that lies at no known one, and return its number.

    A seat that was named before the deal, and has no place yet, comes first. That is logged as a guess, which the table
    is asked to check.
    """
    game = draft.game(game_id)
    free = {place: game.seat_at.get(place, place) for place in range(len(game.seats)) if place not in taken}
    waiting = [place for place, seat in free.items() if _is_waiting(game, seat)]
    # A seat that has a guess already goes last: its row may only be hidden for now.
    waiting.sort(key=lambda place: free[place] in game.guessed)
    unused = (place for place, seat in free.items() if _is_unused(game, seat))
    place = next(chain(waiting, unused), len(game.seats) if len(game.seats) < MAX_SEATS else max(free, default=0))
    move_place(draft, game_id, place, at)
    if place in waiting and free[place] not in game.guessed:
        hand_id = game.hands[-1].id if game.is_in_play else game.record.next_hand
        draft.log(draft.game(game_id), [Guessed(seat=free[place])], hand_id)
    return place


def move_place(draft: Draft, game_id: str, place: int, at: Pixel) -> None:
    record = draft.game(game_id).record
    if record.places[place : place + 1] != (at,):
        draft.put(record.with_place(place, at))


def add_video(draft: Draft, game_id: str, video: Video) -> None:
    if game_id in draft.snapshot.listings:
        record = draft.game(game_id).record
        draft.put(replace(record, videos=(*record.videos, video)))


def _is_waiting(game: JudgedGame, seat: int) -> bool:
    if game.record.is_recording or not (game.lineup[seat] and seat in game.playing):
        return False
    was_seen = any(seat in hand.seats and hand.record.account.deals for hand in game.hands)
    return game.seats[seat].at is None or (seat in game.guessed and not was_seen)


def _is_unused(game: JudgedGame, seat: int) -> bool:
    return not game.seats[seat].players and not any(seat in hand.seats for hand in game.hands)
