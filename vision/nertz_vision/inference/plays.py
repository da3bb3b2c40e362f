"""Write the chosen outcomes down as the engine's plays, at times that keep each pile's changes in order."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from nertz_engine import DECK, Behind, Column, Lake, Pile, Play, Source, Target
from nertz_vision.inference.counts.outcomes import Vanished
from nertz_vision.inference.counts.posterior import Chosen
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.river import Landing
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

    `chosen` is the outcome that it came from, and `landing` the change to the river of the seat `at`, if any.
    """

    seat: int
    cards: Sequence[int]
    source: Source
    target: Target
    when: Span
    left: Span | None = None
    chosen: Chosen | None = None
    landing: Landing | None = None
    at: int = 0
    order: dict[Hashable, float] = field(default_factory=dict)
    t: float = field(init=False)
    lifted: float | None = field(init=False)

    def __post_init__(self) -> None:
        """With no reach to time it, a card landed as the hand drew back."""
        (hidden, shown), left = self.when, self.left
        origin = self.chosen.outcome.origin if self.chosen else None
        self.t = origin.landed if origin else min(max(hidden, shown - _SETTLE_SECONDS), hidden + 2 * _CARRY_SECONDS)
        # The index of a card that went behind a column is easy to overlook, so its leaving tells the time better.
        is_tucked = left and left.latest < hidden - _OVERLOOKED_SECONDS and isinstance(self.target, Behind)
        if left and (is_tucked or was_overlooked(left, self.when)):
            self.t = left.latest + _CARRY_SECONDS / 2
        self.lifted = left.earliest if left else None

    def play(self, numbers: Sequence[int]) -> Play:
        """The engine's play. `numbers` gives each seat's number in the game."""
        target = self.target
        if isinstance(target, Column) and self.at != self.seat:
            target = Column(target.index, numbers[self.at])
        lifted = None if self.lifted is None else min(self.lifted, self.t)
        return Play(self.t, numbers[self.seat], tuple([DECK[card] for card in self.cards]), self.source, target, lifted)


def draft_plays(chosen: Sequence[Chosen], table: Sequence[SeatCards], call_t: float) -> list[PlayDraft]:
    drafts, in_lake = [], set[tuple[int, int]]()
    imagined = set[tuple[int | None, int]]()
    for one in chosen:
        subject, origin = one.unknown.subject, one.outcome.origin
        if not origin and isinstance(subject, Landing):
            imagined.add((one.unknown.at, subject.card))
        elif origin and (origin.pile or isinstance(subject, LakeCard)):
            draft = _draft(one, table)
            if draft.target is not None and not one.outcome.in_time:
                draft.t = max(draft.t, call_t + _BESIDE_CALL_SECONDS)
                draft.lifted = max(draft.lifted or 0, call_t + _BESIDE_CALL_SECONDS / 2)
            elif one.outcome.in_time:
                draft.t = min(draft.t, call_t - _BESIDE_CALL_SECONDS)
            in_lake |= {(origin.seat, draft.cards[0])} if isinstance(draft.target, Lake) else set()
            # Once the hand is called, people pick up their piles to count them. Only a card seen to land is a play.
            if one.outcome.in_time or _was_seen_to_land(one):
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


def _was_seen_to_land(chosen: Chosen) -> bool:
    subject, origin = chosen.unknown.subject, chosen.outcome.origin
    return (
        subject.seen if isinstance(subject, LakeCard) else isinstance(subject, Landing) and bool(origin and origin.left)
    )


def _draft(chosen: Chosen, table: Sequence[SeatCards]) -> PlayDraft:
    (subject, at, _, _), origin = chosen.unknown, chosen.outcome.origin
    assert origin
    seat, pile, left = origin.seat, origin.pile, origin.left
    if isinstance(subject, Vanished):
        return PlayDraft(seat, (subject.card,), pile, None, subject.when, chosen=chosen)
    if isinstance(subject, Landing):
        assert at is not None
        draft = _landing(at, subject, pile, chosen, len(table[at].area.columns))
        draft.seat = seat
        return draft
    draft = PlayDraft(seat, (origin.card,), pile or Column(None), Lake(subject.pile), subject.when, left, chosen)
    draft.order[subject.pile] = subject.depth
    if not pile and (river_card := table[seat].river.cards.get(origin.card)):
        draft.source = Column(river_card.column)
        draft.order[seat, river_card.column] = river_card.order
    return draft


def _within_river(seat: int, cards: SeatCards, in_lake: set[tuple[int, int]]) -> Iterator[PlayDraft]:
    """Runs that moved between columns, and cards that left one for nowhere that was seen."""
    for landing in cards.river.landings:
        if (source := landing.change.source) is not None:
            draft = _landing(seat, landing, Column(source), None, len(cards.area.columns))
            draft.order[seat, source] = landing.lifted
            yield draft
    for card, river_card in cards.river.cards.items():
        if river_card.left and (seat, card) not in in_lake:
            draft = PlayDraft(seat, (card,), Column(river_card.column), None, river_card.left)
            draft.order[seat, river_card.column] = river_card.order
            yield draft


def _landing(seat: int, landing: Landing, source: Source, chosen: Chosen | None, columns: int) -> PlayDraft:
    change = landing.change
    target = (Behind if change.behind else Column)(change.column)
    left = chosen.outcome.origin.left if chosen and chosen.outcome.origin else None
    draft = PlayDraft(seat, change.run, source, target, change.when, left, chosen, landing, seat)
    # Whether a card may go behind a column depends on all the others.
    for column in range(columns) if change.behind else [change.column]:
        draft.order[seat, column] = landing.order
    return draft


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
