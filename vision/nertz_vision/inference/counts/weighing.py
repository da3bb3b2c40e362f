"""Weigh each placement's origins by the whole hand, and by what its plain plays teach of the arms and the decks."""

from collections.abc import Iterator, Sequence

from nertz_models.pose import Vector
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.inference.counts.hindsight import imagined_in_lake, imagined_in_river, in_hindsight, shown_again
from nertz_vision.inference.counts.lateness import timings
from nertz_vision.inference.counts.outcomes import Outcome, Unknown, not_played, played
from nertz_vision.inference.counts.placements import Origin, Placement, at_another_time
from nertz_vision.inference.findings import Findings, Placed
from nertz_vision.inference.lake.piles import LakeCard
from nertz_vision.inference.seat.arms import Shoulders
from nertz_vision.inference.seat.deck_look import DeckLooks
from nertz_vision.inference.seat.river import RiverChange
from nertz_vision.tracking import Span

_WORST_REACH = 7.0


class Weighing:
    """Lists the outcomes of placements. `earlier` has the owners and appearances of lake cards in the last hand."""

    def __init__(self, placements: Sequence[Placement], found: Findings, earlier: Sequence[tuple[int, Vector]]) -> None:
        self._found, self._table = found, found.table
        self._until = found.call_t + 1  # People move their cards after a hand.
        plain = [(one.plain_owner, one) for one in placements if one.plain_owner is not None]
        self.shoulders = Shoulders(len(found.table), ((seat, one.reach) for seat, one in plain))
        looks = [(seat, one.placed.appearance) for seat, one in plain if isinstance(one.placed, LakeCard)]
        at_home = [list(seat.tracker.appearances.values()) for seat in found.table]
        self._decks = DeckLooks(at_home, [*earlier, *((seat, look) for seat, look in looks if look is not None)])
        self._entries = [(one.placed, one.origins) for one in placements if isinstance(one.placed, RiverChange)]
        self._on_top = {
            (one.placed.pile, one.placed.when): one.origins[0]
            for _, one in plain
            if isinstance(one.placed, LakeCard) and one.placed.on_unseen
        }
        self._lake = [one.placed for one in placements if isinstance(one.placed, LakeCard)]

    def unknown(self, placement: Placement) -> Unknown:
        placed, origins, reach, _ = placement
        reaches = self.shoulders.seat_costs(reach).tolist()
        if not any(origin.is_plain for origin in origins):
            origins = [*origins, *self._at_another_time(placed)]
        if isinstance(placed, LakeCard):
            return Unknown(placed, list(self._in_lake(placed, origins, reaches)))
        return Unknown(placed, list(self._in_river(placed, origins, reaches)))

    def _in_river(self, landing: RiverChange, origins: list[Origin], reaches: list[float]) -> Iterator[Outcome]:
        yield not_played(imagined_in_river(landing, self._table[landing.seat]))
        for origin in (origin for origin in origins if origin.pile):
            features = {
                **in_hindsight(landing, origin, self._table[origin.seat]),
                **shown_again(origin, self._table[origin.seat], self._until, to_lake=False),
                "to another's river": origin.seat != landing.seat,
                "another's reach to the river": clamp(reaches[origin.seat], _WORST_REACH),
            }
            lent = "lent", landing.seat, origin.card
            uses = () if origin.seat == landing.seat else (lent, (lent, origin.seat))
            yield from played(origin, None, features, timings(origin, landing, self._found), uses)

    def _in_lake(self, card: LakeCard, origins: list[Origin], reaches: list[float]) -> Iterator[Outcome]:
        yield not_played(imagined_in_lake(card, self._lake))
        looks = self._decks.seat_costs(card.appearance).tolist()
        for origin in origins:
            seat, cards = origin.seat, self._table[origin.seat]
            if origin.pile is None and not (origin.seen or origin.card in cards.river.cards):
                continue
            features = {**in_hindsight(card, origin, cards), **_as_it_came(card, origin, reaches[seat])}
            if not card.seen and (above := self._on_top.get((card.pile, card.when))) and above.seat == seat:
                # A pile's top card cannot be played after the card that lay under it.
                features["unseen, under the card that followed it"] = not origin.seen and origin.pile is above.pile
                features["in one stack"] = 1
            # A card that was played on another seat's river still scores for its own deck.
            lent, lenders = ("lent", seat, origin.card), [] if origin.pile else self._lenders(origin, card.when)
            times = timings(origin, card, self._found)
            for owner in (seat, *lenders):
                again = shown_again(origin, self._table[owner], self._until, to_lake=True)
                owned = {**features, **again, "unlike its deck": looks[owner]}
                if owner == seat:
                    yield from played(origin, owner, owned, times, (lent,) if lenders else ())
                else:
                    yield from (one._replace(needs=(lent, owner)) for one in played(origin, owner, owned, times))

    def _lenders(self, origin: Origin, left: Span) -> list[int]:
        """The other seats that may have put a card on the river that it left. Another copy may come there later."""
        came = {
            entry.when: {one.seat for one in origins}
            for entry, origins in self._entries
            if (entry.seat, entry.card) == (origin.seat, origin.card) and entry.when.earliest <= left.latest
        }
        return sorted(came[max(came)] - {origin.seat}) if came else []

    def _at_another_time(self, placed: Placed) -> list[Origin]:
        """With no seat seen to give a card up, it may have come at any time that keeps its pile in order."""
        if isinstance(placed, RiverChange):
            seats, possible = [self._table[placed.seat]], Span(0, placed.when.earliest)
        else:
            pile = [other for other in self._lake if other.pile == placed.pile and other.when != placed.when]
            since = max((other.when.earliest for other in pile if other.depth < placed.depth), default=0)
            until = min((other.when.latest for other in pile if other.depth > placed.depth), default=self._until)
            seats, possible = list(self._table), Span(since, until)
        return [origin for cards in seats for origin in at_another_time(placed.card, placed.when, possible, cards)]


def _as_it_came(card: LakeCard, origin: Origin, reach: float) -> Features:
    """Features for a lake card having been another than its search took it for, and for the arm that brought it."""
    features, (hidden, shown) = dict[str, float](), card.when
    if origin.card != card.card and (read := card.tracklet):
        features["the right card after all" if card.wrong else "a wrong card after all"] = 1
        features["read as the other"] = float(read.log_chances[card.card] - read.log_chances[origin.card])
    if hidden != shown and hidden - 0.1 < origin.landed < shown + 0.1:
        name = "another's reach, among several" if card.on_unseen or not card.seen else "another's reach"
        features[name] = clamp(reach, _WORST_REACH)
    return features
