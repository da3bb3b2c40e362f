"""Format 1 had a row for each change, which named a hand by its number and a play by its time, seat and card."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from nertz_engine import Call, Count, InputError, Remedy
from nertz_engine.disputes import same_moment
from nertz_engine.moved import moved_card, moved_cards
from nertz_engine.rules import BUILT_IN
from nertz_engine.rulings import in_force
from nertz_engine.settings import with_handicap
from nertzcam.record import GameRecord, HandRecord, JudgedGame, JudgedHand
from nertzcam.record.changes import (
    AddedPlay,
    AtMoment,
    Ballot,
    Called,
    Change,
    Corrected,
    Entry,
    PlayId,
    Ruled,
    SeenPlay,
    Swapped,
    TimedOut,
    Undone,
)
from nertzcam.record.counts import last_moment
from nertzcam.record.logged import Effect
from nertzcam.record.plays import parse_card
from nertzcam.record.renumbering import renumbered_change, seats_in
from nertzcam.record.rule_sets import RuleSet
from nertzcam.store.database.rows import DAMAGE, execute, game_writes, people_writes, preference_writes
from nertzcam.store.database.schema import ADDED_IN_FORMAT_2
from nertzcam.store.migration.format_2 import Format2Entry, stored_record, upgraded, with_changes
from nertzcam.store.migration.people import judged_alone, people_named
from nertzcam.store.preferences import Preferences
from nertzcam.store.statistics.listing import Listing, listing_of
from nertzcam.store.statistics.summary import GameSummary

_MOST_POINTS = 100
_NEWEST_FIRST = "SELECT id, started, listing FROM games ORDER BY started DESC"
_LATEST = (
    "SELECT id FROM games WHERE NOT demo AND id NOT IN (SELECT game FROM parts) "
    "ORDER BY touched DESC, started DESC LIMIT 1"
)

_Json = dict[str, Any]


def migrate(connection: sqlite3.Connection) -> None:
    connection.execute("ALTER TABLE hands RENAME COLUMN number TO id")
    connection.execute("ALTER TABLE games RENAME COLUMN summary TO listing")
    for statement in ADDED_IN_FORMAT_2:
        connection.execute(statement)
    try:
        (latest_id,) = connection.execute(_LATEST).fetchone() or (None,)
        latest, names = None, list[str]()
        for game_id, started, summary in connection.execute(_NEWEST_FIRST).fetchall():
            try:
                game = _migrate_game(connection, game_id)
            except DAMAGE:
                listing = _keep_damaged(connection, game_id, started, summary)
                names += (name for seat in listing.summary.seats for name in seat.players)
            else:
                latest = game if game_id == latest_id else latest
                names += (name for players in game.lineup for name in players)
        execute(connection, people_writes(people_named(names, latest)))
        execute(connection, preference_writes(_preferences(connection, latest_id, latest)))
    except DAMAGE:
        raise sqlite3.DatabaseError from None
    connection.execute("DROP TABLE said")


def _keep_damaged(connection: sqlite3.Connection, game_id: str, started: float, summary: str) -> Listing:
    """Carry over a game that cannot be read, so that the rest still open. Its rows are kept as they are."""
    listing = Listing(summary=GameSummary.model_validate_json(summary), started=started, has_hands=True)
    connection.execute("UPDATE games SET listing = ? WHERE id = ?", (listing.model_dump_json(), game_id))
    connection.execute("INSERT INTO log SELECT * FROM said WHERE game = ?", (game_id,))
    return listing


def _preferences(connection: sqlite3.Connection, latest_id: str | None, latest: JudgedGame | None) -> Preferences:
    """The preferences, with the latest game's house rules saved: format 1 kept them only in the game."""
    saved = connection.execute("SELECT json FROM preferences").fetchone()
    preferences = Preferences.model_validate_json(saved[0]) if saved else Preferences()
    house = [replace(latest.rules, handicaps=())] if latest and latest.rules.name not in BUILT_IN else []
    return preferences.model_copy(update={"game": latest_id, "house_rules": tuple(RuleSet(rules=r) for r in house)})


def _migrate_game(connection: sqlite3.Connection, game_id: str) -> JudgedGame:
    old = stored_record(connection, game_id)
    said = connection.execute("SELECT json FROM said WHERE game = ? ORDER BY number", (game_id,))
    # A recording's blank hands are now derived from its log.
    kept = (hand for hand in old.hands if hand.account.deals or not old.is_recording)
    record = replace(old, hands=tuple(replace(hand, dealt_under=old.rules) for hand in kept))
    game = _with_log(record, old.hands, [json.loads(row) for (row,) in said])
    game = upgraded(_with_ballots_before_swaps(game))
    for restate in (_with_unseen_seats_as_scored, _with_rulings_restated, _with_piles_as_counted):
        game = judged_alone(restate(game), game)
    execute(connection, game_writes(old, game.record, listing_of(game)))
    return game


def _with_log(record: GameRecord, old_hands: Sequence[HandRecord], rows: Sequence[_Json]) -> JudgedGame:
    undone = [row["said"]["entry"] for row in rows if row["said"]["kind"] == "undone"]
    game, log = judged_alone(record), list[Entry]()
    for number, row in enumerate(rows, 1):
        said = dict(row["said"])
        hand, about = _subject(record, old_hands, said.pop("hand", None), row.get("about"), said["kind"])
        fields = {"command": "", "at": row["at"], "by": row["by"], "hand": hand, "about": about, "migrated": True}
        if said["kind"] in ("corrected", "called"):
            # Format 1 applied these to the hand as the entries before them, less any ever undone, had left it.
            undoing = Format2Entry(**fields, changes=tuple(Undone(entry=entry) for entry in undone if entry < number))
            game = judged_alone(replace(record, log=(*log, undoing) if undoing.changes else tuple(log)), game)
            said = _anchored(said, number, game.hand_of(undoing))
        log.append(Format2Entry.model_validate({**fields, "changes": [said]}))
    return judged_alone(replace(record, log=tuple(log)), game)


def _anchored(said: _Json, number: int, hand: JudgedHand | None) -> _Json:
    """A call with its time added, or a correction with the identity of its play."""
    if said["kind"] == "called":
        if not hand or hand.id < 0:  # The camera has yet to find this hand, and the call with it.
            return said
        calls = (event.t for event in hand.result.hand.events if isinstance(event, Call))
        return said | {"t": min(calls, default=last_moment(hand.result.hand))}
    # A correction that matched no play had no effect. Naming its own entry, which added no play, keeps it so.
    play = _play_meant(hand, said["t"], said["seat"], said["card"]) or AddedPlay(entry=number)
    return {"kind": "corrected", "play": play, "truth": said["truth"]}


def _subject(
    record: GameRecord, old_hands: Sequence[HandRecord], number: int | None, about: float | None, kind: str
) -> tuple[int | None, float | None]:
    if number is None or not record.is_recording:
        return number, None
    if about is None and number <= len(old_hands):
        return None, old_hands[number - 1].account.start
    if about is None and kind == "swapped":
        return None, record.parts[-1].start + record.parts[-1].seconds
    return None, about


def _play_meant(hand: JudgedHand | None, t: float, seat: int, card: str | None) -> PlayId | None:
    alike = [
        (abs(play.t - t), index, known)
        for index, known in enumerate(hand.plays if hand else ())
        if (play := known.now) and play.seat == seat and parse_card(card) in play.cards and same_moment(play.t, t)
    ]
    if not alike:
        return None
    *_, known = min(alike)
    is_as_seen = isinstance(known.id, SeenPlay) and parse_card(card) in known.first.cards
    return known.id.model_copy(update={"card": card}) if is_as_seen else known.id


def _with_unseen_seats_as_scored(game: JudgedGame) -> GameRecord:
    """Keep the score of a seat that was known only by a call or a timeout, to which format 1 gave a whole deal."""
    record = game.record
    for hand in game.hands:
        account = hand.record.account
        changes = [each.change for each in hand.changes if hand.effects.get(each.key) is not Effect.LAPSED]
        for seat in set(hand.seats) - hand.answers.counts.keys():
            first = next((change for change in changes if seat in _seats_brought_in(change)), None)
            if isinstance(first, Called | TimedOut) and hand.place_of(seat) not in account.seats:
                account = replace(account, counts=(*account.counts, Count(hand.place_of(seat))))
                record = record.with_hand(replace(hand.record, account=account))
    return record


def _seats_brought_in(change: Change) -> set[int]:
    """The seats that a change adds to a hand. Voters and accusers are not among them."""
    if isinstance(change, AtMoment):
        return {change.seat}
    return set(seats_in(change)) if isinstance(change, Called | Corrected) else set()


def _with_rulings_restated(game: JudgedGame) -> GameRecord:
    return _updated(game.record, (update for hand in game.hands for update in _restatements(hand)))


def _updated(record: GameRecord, updates: Iterable[tuple[int, _Json]]) -> GameRecord:
    for number, update in updates:
        record = with_changes(record, number, (record.log[number - 1].changes[0].model_copy(update=update),))
    return record


def _restatements(hand: JudgedHand) -> Iterator[tuple[int, _Json]]:
    """Updates to rulings, by entry.

    Each ruling is tied to its play. A card that was moved twice moves once, and the rest becomes a deduction.
    """
    ruled = [(each.entry, each.change) for each in hand.changes if isinstance(each.change, Ruled)]
    rulings, _ = in_force(hand.result.hand)
    moved = moved_cards(hand.result.judged, rulings)
    rules = hand.rules
    lake = {score.seat: score.lake for score in hand.result.scores}
    kings = {score.seat: score.kings for score in hand.result.scores}
    for index, (number, ruling) in enumerate(ruled):
        if ruling.card:
            yield number, {"play": _play_meant(hand, ruling.t, ruling.seat, ruling.card)}
        if index in rulings and index not in moved and (again := moved_card(hand.result.judged, rulings[index])):
            points = -again.to_nertz_pile * rules.nertz_card
            if again.from_lake and lake[ruling.seat]:  # No count went below 0.
                lake[ruling.seat] -= 1
                points += rules.lake_card + (again.is_lake_king and kings[ruling.seat] > 0) * rules.king_bonus
            yield number, {"remedy": Remedy.DEDUCT, "points": min(points, _MOST_POINTS), "foul": None, "vote": None}


def _with_ballots_before_swaps(game: JudgedGame) -> GameRecord:
    ruled = ((hand, each.entry) for hand in game.hands for each in hand.changes if isinstance(each.change, Ruled))
    return _updated(game.record, ((number, {"vote": _ballot_before_swaps(hand, number)}) for hand, number in ruled))


def _ballot_before_swaps(hand: JudgedHand, number: int) -> Ballot | None:
    """A vote renumbered so that later swaps restore it. Swaps now renumber voters, and in format 1 they did not."""
    ruled, *later = (each.change for each in hand.inputs.logged if each.entry >= number)
    ballot = ruled.vote if isinstance(ruled, Ruled) else None
    for one, other in (change.seats for change in reversed(later) if isinstance(change, Swapped)):
        ballot = ballot and renumbered_change(ballot, {one: other, other: one})
    return ballot


def _with_piles_as_counted(game: JudgedGame) -> GameRecord:
    """Enlarge each Nertz pile that a count shows to have been larger. Format 1 kept only the latest size."""
    record = game.record
    for hand in () if record.is_recording else game.hands:
        rules = hand.rules
        for seat, counted in hand.answers.counts.items():
            if (counted.nertz_left or 0) > rules.nertz_pile_for(seat):
                with suppress(InputError):  # No pile is so large.
                    rules = with_handicap(rules, seat, "nertz_pile", counted.nertz_left)
        record = record.with_hand(replace(hand.record, dealt_under=rules))
    return record
