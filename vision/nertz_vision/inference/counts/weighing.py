"""Weigh each placement's origins by the whole hand, and by what its plain plays teach of the arms and the decks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from nertz_models.pose import Vector
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.inference.counts.hindsight import in_hindsight, shown_again
from nertz_vision.inference.counts.imagined import imagined_in_lake, imagined_in_river
from nertz_vision.inference.counts.lateness import Lateness
from nertz_vision.inference.counts.outcomes import Outcome, Unknown, not_played, played
from nertz_vision.inference.counts.placements import Origin, Placement, at_another_time
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.arms import Shoulders
from nertz_vision.inference.seat.deck_look import DeckLooks
from nertz_vision.inference.seat.river import Landing
from nertz_vision.inference.seat.tracker import SeatCards
from nertz_vision.tracking import Span

_WORST_REACH = 7.0


class Weighing:
    """Lists the outcomes of placements. `earlier` has the owners and appearances of lake cards in the last hand."""

    def __init__(
        self,
        placements: Sequence[Placement],
        table: Sequence[SeatCards],
        lateness: Lateness,
        earlier: Sequence[tuple[int, Vector]] = (),
    ) -> None:
        self._table, self._lateness = table, lateness
        self._until = lateness.call_t + 1  # People move their cards after a hand.
        plain = [(one.plain_owner, one) for one in placements if one.plain_owner is not None]
        self.shoulders = Shoulders(len(table), ((seat, one.reach) for seat, one in plain))
        looks = [(seat, one.placed.appearance) for seat, one in plain if isinstance(one.placed, LakeCard)]
        at_home = [list(seat.tracker.appearances.values()) for seat in table]
        self.decks = DeckLooks(at_home, [*earlier, *((seat, look) for seat, look in looks if look is not None)])
        self._entries = defaultdict[tuple[int | None, int], list[Placement]](list)
        for one in placements:
            self._entries[one.at, one.placed.card].append(one)
        self._on_top = {
            (one.placed.pile, one.placed.when): one.origins[0]
            for _, one in plain
            if isinstance(one.placed, LakeCard) and one.placed.on_unseen
        }
        self._lake = [one.placed for one in placements if isinstance(one.placed, LakeCard)]

    def unknown(self, placement: Placement) -> Unknown:
        placed, at = placement.placed, placement.at
        if isinstance(placed, LakeCard):
            return Unknown(placed, at, list(self._in_lake(placed, placement)))
        assert at is not None
        return Unknown(placed, at, list(self._in_river(placed, at, placement)))

    def _in_river(self, landing: Landing, at: int, placement: Placement) -> Iterator[Outcome]:
        yield not_played(imagined_in_river(landing, self._table[at]))
        reaches = self.shoulders.seat_costs(placement.reach).tolist()
        sooner = at_another_time(landing.card, landing.when, Span(0, landing.when.earliest), at, self._table[at])
        for origin in (*placement.origins, *(() if placement.is_plain else sooner)):
            if not origin.pile:
                continue
            features = {
                **in_hindsight(landing, origin, self._table[origin.seat]),
                **shown_again(origin, self._table[origin.seat], self._until, to_lake=False),
                "to another's river": origin.seat != at,
                "another's reach to the river": clamp(reaches[origin.seat], _WORST_REACH),
            }
            lent = "lent", at, origin.card
            uses = () if origin.seat == at else (lent, (lent, origin.seat))
            yield from played(origin, None, features, self._lateness.options(origin, landing), uses)

    def _in_lake(self, card: LakeCard, placement: Placement) -> Iterator[Outcome]:
        yield not_played(imagined_in_lake(card, self._lake))
        reaches = self.shoulders.seat_costs(placement.reach).tolist()
        looks = self.decks.seat_costs(card.appearance).tolist()
        for origin in (*placement.origins, *(() if placement.is_plain else self._at_another_time(card))):
            seat = origin.seat
            if origin.pile is None and not (origin.seen or origin.card in self._table[seat].river.cards):
                continue
            features = {
                **in_hindsight(card, origin, self._table[seat]),
                **_by_name(card, origin),
                **_by_reach(card, origin, reaches),
            }
            if not card.seen and (above := self._on_top.get((card.pile, card.when))) and above.seat == seat:
                # A pile's top card cannot be played after the card that lay under it.
                features["unseen, under the card that followed it"] = not origin.seen and origin.pile is above.pile
                features["in one stack"] = 1
            # A card that was played on another seat's river still scores for its own deck.
            lent, entry = (
                ("lent", seat, origin.card),
                None if origin.pile else self._entry(seat, origin.card, card.when),
            )
            lenders = sorted({one.seat for one in entry.origins} - {seat}) if entry else []
            for owner in (seat, *lenders):
                again = shown_again(origin, self._table[owner], self._until, to_lake=True)
                owned = {**features, **again, "unlike its deck": looks[owner]}
                timings = self._lateness.options(origin, card)
                if owner == seat:
                    yield from played(origin, owner, owned, timings, (lent,) if lenders else ())
                else:
                    yield from (one._replace(needs=(lent, owner)) for one in played(origin, owner, owned, timings))

    def _entry(self, seat: int, card: int, left: Span) -> Placement | None:
        """How a card came to the river that it left. Another deck's copy may come there later."""
        earlier = [one for one in self._entries[seat, card] if one.placed.when.earliest <= left.latest]
        return max(earlier, key=lambda one: one.placed.when, default=None)

    def _at_another_time(self, card: LakeCard) -> Iterator[Origin]:
        """With no seat seen to give the card up, it may have come at any time that keeps its pile in order."""
        pile = [other for other in self._lake if other.pile == card.pile and other.when != card.when]
        since = max((other.when.earliest for other in pile if other.depth < card.depth), default=0)
        until = min((other.when.latest for other in pile if other.depth > card.depth), default=self._until)
        for seat, cards in enumerate(self._table):
            yield from at_another_time(card.card, card.when, Span(since, until), seat, cards)


def _by_name(card: LakeCard, origin: Origin) -> Features:
    """Features for a lake card having been another than its search took it for."""
    if origin.card == card.card or not card.tracklet:
        return {}
    worse = float(card.tracklet.log_chances[card.card] - card.tracklet.log_chances[origin.card])
    return {"the right card after all" if card.wrong else "a wrong card after all": 1, "read as the other": worse}


def _by_reach(card: LakeCard, origin: Origin, reaches: Sequence[float]) -> Features:
    hidden, shown = card.when
    if hidden == shown or not hidden - 0.1 < origin.landed < shown + 0.1:
        return {}
    name = "another's reach, among several" if card.on_unseen or not card.seen else "another's reach"
    return {name: clamp(reaches[origin.seat], _WORST_REACH)}
