"""Format 2 has today's tables. It kept what came from format 1 as it was, and allowed for that at every judging."""

import sqlite3
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import replace

from nertz_engine import Doubt, Event, Hand, Question, Topic
from nertz_engine.rulings import involved
from nertzcam.record import GameRecord, JudgedGame, JudgedHand
from nertzcam.record.changes import Ballot, Called, Change, Counted, Entry, Ruled
from nertzcam.record.counts import is_wide, last_moment
from nertzcam.record.people import Person
from nertzcam.record.rulings import ruling_of
from nertzcam.store.database.rows import DAMAGE, execute, game_writes, people_writes, read_record
from nertzcam.store.migration.people import judged_alone
from nertzcam.store.statistics.listing import listing_of


class Format2Entry(Entry):
    migrated: bool = False
    """The entry came from format 1."""


def migrate(connection: sqlite3.Connection) -> None:
    """Store each game afresh, with its listing as it is judged now. A damaged one is left as it is."""
    known = {person for (person,) in connection.execute("SELECT id FROM people")}
    for (game_id,) in connection.execute("SELECT id FROM games").fetchall():
        with suppress(*DAMAGE):
            old = stored_record(connection, game_id)
            game = upgraded(old)
            # A demo from format 1 named players who were never saved.
            unsaved = [person for team in game.lineup for person in team if person not in known]
            writes = game_writes(replace(old, log=()), game.record, listing_of(game))
            connection.execute("DELETE FROM log WHERE game = ?", (game_id,))
            execute(connection, writes | people_writes(Person(id=name, name=name) for name in unsaved))


def stored_record(connection: sqlite3.Connection, game_id: str) -> GameRecord:
    return read_record(lambda query, value: connection.execute(query, (value,)).fetchall(), game_id, Format2Entry)


def upgraded(record: GameRecord) -> JudgedGame:
    """A game of format 2, restated so that today's judging gives it the scores that it had."""
    old = {number for number, entry in enumerate(record.log, 1) if isinstance(entry, Format2Entry) and entry.migrated}
    log = tuple(Entry(**{name: value for name, value in entry if name != "migrated"}) for entry in record.log)
    hands = tuple(replace(hand, account=_with_topics(hand.account)) for hand in record.hands)
    game = judged_alone(replace(record, log=log, hands=hands))
    record = game.record
    for hand in game.hands:
        for number, changes in (*_ballots_as_counted(hand, old, record), *_no_call(hand, old, record)):
            record = with_changes(record, number, changes)
        if _counted_in(hand) and _counted_in(hand) <= old and hand.record in record.hands:
            record = record.with_hand(replace(hand.record, account=_unlinked(hand.record.account)))
    return judged_alone(record, game)


def with_changes(record: GameRecord, number: int, changes: tuple[Change, ...]) -> GameRecord:
    log = list(record.log)
    log[number - 1] = log[number - 1].model_copy(update={"changes": changes})
    return replace(record, log=tuple(log))


def _with_topics(account: Hand) -> Hand:
    """Format 1 had only a question's text. The counts say what it asked."""
    lakes_in_doubt = {count.seat for count in account.counts if is_wide(count.lake_range)}

    def with_topic(event: Event) -> Event:
        if not isinstance(event, Question) or event.topic:
            return event
        if event.seat is None:
            return replace(event, topic=Topic.CALLER)
        return replace(event, text="", topic=Topic.LAKE if event.seat in lakes_in_doubt else Topic.NERTZ_LEFT)

    return replace(account, events=tuple(map(with_topic, account.events)))


def _ballots_as_counted(hand: JudgedHand, old: Set[int], record: GameRecord) -> Iterator[tuple[int, tuple[Change]]]:
    """Format 1 took a ballot from anyone, and left out the seats involved only when it counted."""
    for each in hand.changes:
        now, stored = each.change, record.log[each.entry - 1].changes[0]
        if each.entry in old and isinstance(now, Ruled) and isinstance(stored, Ruled) and now.vote and stored.vote:
            barred = set(involved(ruling_of(now), hand.result.hand.events))
            # A later swap may have renumbered the voters.
            numbers = dict(zip(stored.vote.ayes + stored.vote.noes, now.vote.ayes + now.vote.noes, strict=True))
            voters = sorted(seat for seat, number in numbers.items() if number not in barred)
            ayes, noes = ([seat for seat in voters if seat in side] for side in (stored.vote.ayes, stored.vote.noes))
            yield each.entry, (stored.model_copy(update={"vote": Ballot(ayes=tuple(ayes), noes=tuple(noes))}),)


def _no_call(hand: JudgedHand, old: Set[int], record: GameRecord) -> Iterator[tuple[int, tuple[Change, ...]]]:
    """Format 1 let a seat be counted out with no call, and did not ask who had called."""
    emptied = {each.entry for each in hand.changes if isinstance(each.change, Counted) and each.change.nertz_left == 0}
    if emptied and emptied <= old and any(asked.doubt is Doubt.OUT_WITHOUT_CALL for asked in hand.result.questions):
        no_one = Called(seats=(), t=last_moment(hand.result.hand) + 1)  # Later than any call that was too soon.
        yield max(emptied), (*record.log[max(emptied) - 1].changes, no_one)


def _counted_in(hand: JudgedHand) -> set[int]:
    return {each.entry for each in hand.changes if isinstance(each.change, Counted)}


def _unlinked(account: Hand) -> Hand:
    """In format 1, one seat's count never settled another's. Asking every seat that is in doubt keeps it so."""
    asked = {event.seat for event in account.events if isinstance(event, Question)}
    unasked = (count.seat for count in account.counts if is_wide(count.lake_range) and count.seat not in asked)
    questions = (Question(last_moment(account), seat=seat, topic=Topic.LAKE) for seat in unasked)
    return replace(account, events=(*account.events, *questions))
