"""Write the chosen outcomes down as the engine's plays, at times that keep each pile's changes in order."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from nertz_engine import DECK, Behind, Column, Lake, Pile, Play, Source, Target
from nertz_vision.inference.counts.outcomes import Vanished
from nertz_vision.inference.counts.placements import Origin
from nertz_vision.inference.counts.posterior import Chosen
from nertz_vision.inference.findings import Findings
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.river import RiverChange
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.inference.timing import was_overlooked
from nertz_vision.tracking import Span

_CARRY_SECONDS = 0.9
_SETTLE_SECONDS = 0.1
_OVERLOOKED_SECONDS = 2.0
_TICK = 0.002
_BESIDE_CALL_SECONDS = 0.05
_ROUNDS = 12


@dataclass(eq=False)
class PlayDraft:
    """A play, whose time may yet move. `order` is its place among the changes to each pile that it touches.

    `chosen` is the outcome that it came from, and `landing` the change to a river, if any.
    """

    seat: int
    cards: Sequence[int]
    source: Source
    target: Target
    when: Span
    order: dict[Hashable, float]
    chosen: Chosen | None = None
    landing: RiverChange | None = None

    def __post_init__(self) -> None:
        """With no reach to time it, a card landed as the hand drew back."""
        self.origin = origin = self.chosen.outcome.origin if self.chosen else None
        self.left = left = origin.left if origin and self.target is not None else None
        hidden, shown = self.when
        self.t = origin.landed if origin else min(max(hidden, shown - _SETTLE_SECONDS), hidden + 2 * _CARRY_SECONDS)
        # The index of a card that went behind a column is easy to overlook, so its leaving tells the time better.
        is_tucked = left and left.latest < hidden - _OVERLOOKED_SECONDS and isinstance(self.target, Behind)
        if left and (is_tucked or was_overlooked(left, self.when)):
            self.t = left.latest + _CARRY_SECONDS / 2
        self.lifted = left.earliest if left else None

    def play(self, numbers: Sequence[int]) -> Play:
        """The engine's play. `numbers` gives each seat's number in the game."""
        target = self.target
        if isinstance(target, Column) and self.landing and self.landing.seat != self.seat:
            target = Column(target.index, numbers[self.landing.seat])
        lifted = None if self.lifted is None else min(self.lifted, self.t)
        return Play(self.t, numbers[self.seat], tuple([DECK[card] for card in self.cards]), self.source, target, lifted)


def draft_plays(chosen: Sequence[Chosen], found: Findings) -> list[PlayDraft]:
    table, call_t = found.table, found.call_t
    drafts, in_lake, imagined = [], set[tuple[int, int]](), set[tuple[int, int]]()
    for one in chosen:
        subject, origin = one.subject, one.outcome.origin
        if not origin and isinstance(subject, RiverChange):
            imagined.add((subject.seat, subject.card))
        elif origin and (origin.pile or isinstance(subject, LakeCard)):
            draft = _draft(one, origin, table)
            in_lake |= {(origin.seat, origin.card)} if isinstance(subject, LakeCard) else set()
            was_seen_to_land = subject.seen if isinstance(subject, LakeCard) else draft.left
            if one.outcome.in_time:
                draft.t = min(draft.t, call_t - _BESIDE_CALL_SECONDS)
                drafts.append(draft)
            elif was_seen_to_land:  # Once the hand is called, people also pick up their piles to count them.
                draft.t = max(draft.t, call_t + _BESIDE_CALL_SECONDS)
                draft.lifted = max(draft.lifted or 0, call_t + _BESIDE_CALL_SECONDS / 2)
                drafts.append(draft)
    for seat, cards in enumerate(table):
        for draft in _within_river(seat, cards, in_lake):
            if draft.when.earliest <= call_t and not all((seat, card) in imagined for card in draft.cards):
                draft.t = min(draft.t, call_t - _BESIDE_CALL_SECONDS)
                drafts.append(draft)
    drafts = [draft for draft in drafts if not _was_taken_back(draft, table, in_lake)]
    _put_in_order(drafts, call_t)
    return sorted(drafts, key=lambda draft: draft.t)


def _was_taken_back(draft: PlayDraft, table: Sequence[SeatCards], in_lake: set[tuple[int, int]]) -> bool:
    """Whether it is the coming or the going of a waste card that was tried on a column."""
    card, river = draft.cards[0], table[draft.seat].river
    if not ((river_card := river.cards.get(card)) and river_card.was_brief) or (draft.seat, card) in in_lake:
        return False
    was_entered = any(entry.card == card for entry in river.entries)
    return was_entered and (draft.source is Pile.WASTE or (draft.target is None and isinstance(draft.source, Column)))


def _draft(chosen: Chosen, origin: Origin, table: Sequence[SeatCards]) -> PlayDraft:
    subject, seat, pile = chosen.subject, origin.seat, origin.pile
    if isinstance(subject, Vanished):
        return PlayDraft(seat, (subject.card,), pile, None, subject.when, {}, chosen)
    if isinstance(subject, RiverChange):
        return _landing(seat, pile, subject, table[subject.seat], chosen)
    draft = PlayDraft(seat, (origin.card,), pile or Column(None), Lake(subject.pile), subject.when, {}, chosen)
    draft.order[subject.pile] = subject.depth
    if not pile and (river_card := table[seat].river.cards.get(origin.card)):
        draft.source = Column(river_card.column)
        draft.order[seat, river_card.column] = river_card.order
    return draft


def _within_river(seat: int, cards: SeatCards, in_lake: set[tuple[int, int]]) -> Iterator[PlayDraft]:
    """Runs that moved between columns, and cards that left one for nowhere that was seen."""
    for landing in cards.river.landings:
        if landing.source is not None:
            draft = _landing(seat, Column(landing.source), landing, cards, None)
            draft.order[seat, landing.source] = landing.lifted
            yield draft
    for card, (column, _, left, order) in cards.river.cards.items():
        if left and (seat, card) not in in_lake:
            yield PlayDraft(seat, (card,), Column(column), None, left, {(seat, column): order})


def _landing(seat: int, source: Source, landing: RiverChange, cards: SeatCards, chosen: Chosen | None) -> PlayDraft:
    target = (Behind if landing.behind else Column)(landing.column)
    # Whether a card may go behind a column depends on all the others.
    columns = range(len(cards.area.columns)) if landing.behind else [landing.column]
    order: dict[Hashable, float] = {(landing.seat, column): landing.order for column in columns}
    return PlayDraft(seat, landing.run, source, target, landing.when, order, chosen, landing)


def _put_in_order(drafts: Sequence[PlayDraft], call_t: float) -> None:
    piles: dict[Hashable, list[PlayDraft]] = defaultdict(list)
    for draft in drafts:
        for pile in draft.order:
            piles[pile].append(draft)
    pairs = [pair for pile, on in piles.items() for pair in pairwise(sorted(on, key=lambda draft: draft.order[pile]))]
    # Bounded, since two piles that were each worked out alone may disagree.
    for _ in range(_ROUNDS):
        if not (wrong := [(earlier, later) for earlier, later in pairs if later.t <= earlier.t]):
            return
        for earlier, later in wrong:
            if later.t < call_t < earlier.t or earlier.order == later.order or math.inf in earlier.order.values():
                continue
            if earlier.t < later.when.latest + _CARRY_SECONDS:
                later.t = earlier.t + _TICK
            elif later.t > earlier.when.earliest - _CARRY_SECONDS:
                earlier.t = later.t - _TICK
