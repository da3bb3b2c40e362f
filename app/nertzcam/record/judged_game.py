"""Judge a game from its record. Every score that anyone sees comes from here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from nertz_engine import Deal, Game, GameResult, Hand, Rules, Seat
from nertz_engine.standings import add_up
from nertzcam.record.changes import Entry, HandChange, Marked, RulesChosen, Swapped, Typed
from nertzcam.record.fields import HandMark
from nertzcam.record.game import GameRecord, HandRecord, Lineup, Stage
from nertzcam.record.judged_hand import HandInputs, JudgedHand, judge_with_changes
from nertzcam.record.lineup import guesses, lineup_of, playing
from nertzcam.record.logged import LoggedChange, place_of, seating_after
from nertzcam.record.people import Roster
from nertzcam.record.rule_sets import Customs, with_winners_piles_grown
from nertzcam.record.spans import HandSpans
from nertzcam.record.wording import Wording


@dataclass(frozen=True, eq=False)
class JudgedGame:
    """A game's record with all that is derived from it: the rules in force, the seats and the scores."""

    record: GameRecord
    revision: int
    """Rises with each change."""
    rules: Rules
    """The rules under which every hand is scored."""
    customs: Customs
    roster: Roster
    lineup: Lineup
    seats: tuple[Seat, ...]
    """The seats, with the names that their people have now."""
    seat_at: Mapping[int, int]
    """The seat in each place in the next hand. A place is left out if it has the seat of its own number."""
    playing: frozenset[int]
    """The seats that are expected in the next hand."""
    guessed: Mapping[int, int]
    """Each seat whose place no one has checked, with the first hand that it would play there."""
    next_mark: HandMark
    hands: tuple[JudgedHand, ...]
    result: GameResult
    """The scores and standings, without any hand that is still being played."""
    spans: HandSpans | None

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def words(self) -> Wording:
        return Wording(self.rules, self.seats)

    @property
    def next_deal(self) -> Rules:
        """The rules, with the Nertz piles that the next hand is to have."""
        grows = self.customs.winners_pile_grows and not self.is_won
        return with_winners_piles_grown(self.rules, self.result.hands) if grows else self.rules

    @property
    def is_won(self) -> bool:
        return self.result.winner is not None

    @property
    def open_hand(self) -> JudgedHand | None:
        """The hand whose cards are on the table. There is one at most, and it is the last."""
        return self.hands[-1] if self.hands and self.hands[-1].stage.is_open else None

    @property
    def is_in_play(self) -> bool:
        return bool(self.hands) and self.hands[-1].stage is Stage.PLAYING

    def hand(self, hand_id: int | None) -> JudgedHand | None:
        return next((hand for hand in reversed(self.hands) if hand.id == hand_id), None)

    def number_of(self, hand: JudgedHand) -> int:
        """The hand's number as people count, from 1."""
        return self.hands.index(hand) + 1

    def hand_of(self, entry: Entry) -> JudgedHand | None:
        return self.hand(_hand_of(entry, self.spans))

    def place_of(self, seat: int) -> int:
        return place_of(seat, self.seat_at)

    def people_at(self, seat: int) -> tuple[str, ...]:
        """The identities of a seat's people, after any merge."""
        return tuple(self.roster.person(player).id for player in self.lineup[seat])

    def runner_at(self, seat: int) -> str | None:
        """The partner who turns the stream in the hand that is being played, or else in the next."""
        swaps = sum(hand.counted for hand in self.result.hands) if self.customs.partners_swap else 0
        return names[(1 + swaps) % 2] if len(names := self.seats[seat].players) == 2 else None


def judge(record: GameRecord, roster: Roster, before: JudgedGame | None = None) -> JudgedGame:
    """Judge a game from its record.

    `before` is the same game as it was last judged. Only the hands that have changed since are judged again.
    """
    chosen = [change for _, change in record.changes(RulesChosen)]
    rules, customs = (chosen[-1].rules, chosen[-1].customs) if chosen else (record.rules, Customs())
    seat_at = seating_after(swap for _, swap in record.changes(Swapped))
    lineup, guessed = lineup_of(record), guesses(record)
    seats = tuple(
        Seat(tuple(map(roster.label, players)), record.places[place_of(seat, seat_at)])
        for seat, players in enumerate(lineup)
    )
    teams = frozenset(seat for seat, players in enumerate(lineup) if len(players) > 1)
    marks = {entry.hand: marked.mark for entry, marked in record.changes(Marked)}

    spans = HandSpans(record) if record.is_recording else None
    records = spans.hands if spans else _not_withdrawn(record)
    by_hand = _changes_by_hand(record, records, spans)
    earlier = {hand.id: hand for hand in before.hands} if before else {}
    hands = []
    for hand in records:
        its_rules = rules if spans else as_dealt(rules, hand.dealt_under)
        unchecked = frozenset(seat for seat, first in guessed.items() if hand.id >= first)
        inputs = HandInputs(hand, tuple(by_hand[hand.id]), its_rules, teams, unchecked)
        known = earlier.get(hand.id)
        hands.append(known if known and known.inputs == inputs else judge_with_changes(inputs))

    ended = [hand for hand in hands if hand.stage is not Stage.PLAYING]
    written = Game(seats, tuple(_as_written(hand, rules) for hand in ended), rules)
    return JudgedGame(
        record=record,
        revision=before.revision + 1 if before else 0,
        rules=rules,
        customs=customs,
        roster=roster,
        lineup=lineup,
        seats=seats,
        seat_at=seat_at,
        playing=frozenset(playing(record, lineup, hands)),
        guessed=guessed,
        next_mark=marks.get(record.next_hand, "counts"),
        hands=tuple(hands),
        result=add_up(written, [hand.result for hand in ended]),
        spans=spans,
    )


def as_dealt(rules: Rules, dealt_under: Rules) -> Rules:
    """The rules, but for those that say how the cards were laid out and turned, which cannot change afterwards."""
    return replace(
        rules,
        nertz_pile=dealt_under.nertz_pile,
        columns=dealt_under.columns,
        stream_turn=dealt_under.stream_turn,
        handicaps=dealt_under.handicaps,
    )


def _not_withdrawn(record: GameRecord) -> list[HandRecord]:
    """The game's hands, without those that were typed in and then undone."""
    undone = (record.log[number - 1] for number in record.undone())
    withdrawn = {entry.hand for entry in undone if isinstance(entry.changes[0], Typed)}
    return [hand for hand in record.hands if hand.id not in withdrawn]


def _hand_of(entry: Entry, spans: HandSpans | None) -> int | None:
    return spans.hand_at(entry.about) if spans and entry.about is not None else entry.hand


def _changes_by_hand(
    record: GameRecord, hands: Sequence[HandRecord], spans: HandSpans | None
) -> dict[int | None, list[LoggedChange]]:
    """Each hand's changes, in the order of the log. A swap belongs to its own hand and to all that follow."""
    by_hand = defaultdict(list)
    for number, entry in record.standing.items():
        for index, change in enumerate(entry.changes):
            if isinstance(change, HandChange):
                by_hand[_hand_of(entry, spans)].append(LoggedChange(number, index, change))
            elif isinstance(change, Swapped):
                for hand in hands:
                    if hand.span[1] >= entry.about if entry.about is not None else hand.id >= (entry.hand or 0):
                        by_hand[hand.id].append(LoggedChange(number, index, change))
    return by_hand


def _as_written(hand: JudgedHand, rules: Rules) -> Hand:
    """The hand as it is exported.

    The notation has one set of rules, so a hand that was dealt other Nertz piles than theirs says so itself.
    """
    written = hand.result.hand
    if hand.rules == rules:
        return written
    deals = {deal.seat: deal for deal in written.deals}
    for seat in hand.seats:
        deal = deals.get(seat, Deal(seat))
        size = hand.rules.nertz_pile_for(seat)
        if size != rules.nertz_pile_for(seat) and deal.nertz_count is None:
            deals[seat] = replace(deal, nertz_count=size, doubtful=True)
    return replace(written, deals=tuple(deals.values()))
