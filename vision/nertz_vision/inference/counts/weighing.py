"""Weigh each placement's origins by the whole hand, and by what its plain plays teach of the arms and the decks."""

from collections.abc import Iterator, Sequence

from nertz_models.pose import Vector
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.inference.counts.hindsight import imagined_in_lake, imagined_in_river, in_hindsight, shown_again
from nertz_vision.inference.counts.lateness import timings
from nertz_vision.inference.counts.outcomes import Outcome, Unknown, not_played, played
from nertz_vision.inference.counts.placements import Origin, Placement, at_another_time
from nertz_vision.inference.findings import Findings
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
        self._entries = [one for one in placements if one.at is not None]
        self._on_top = {
            (one.placed.pile, one.placed.when): one.origins[0]
            for _, one in plain
            if isinstance(one.placed, LakeCard) and one.placed.on_unseen
        }
        self._lake = [one.placed for one in placements if isinstance(one.placed, LakeCard)]

    def unknown(self, placement: Placement) -> Unknown:
        placed, at, origins, reach, _ = placement
        reaches, is_plain = self.shoulders.seat_costs(reach).tolist(), any(origin.is_plain for origin in origins)
        if isinstance(placed, LakeCard):
            others = () if is_plain else self._at_another_time(placed)
            return Unknown(placed, at, [*self._in_lake(placed, [*origins, *others], reaches)])
        assert at is not None
        sooner = Span(0, placed.when.earliest)
        others = () if is_plain else at_another_time(placed.card, placed.when, sooner, at, self._table[at])
        return Unknown(placed, at, [*self._in_river(placed, at, [*origins, *others], reaches)])

    def _in_river(
        self, landing: RiverChange, at: int, origins: list[Origin], reaches: list[float]
    ) -> Iterator[Outcome]:
        yield not_played(imagined_in_river(landing, self._table[at]))
        for origin in (origin for origin in origins if origin.pile):
            features = {
                **in_hindsight(landing, origin, self._table[origin.seat]),
                **shown_again(origin, self._table[origin.seat], self._until, to_lake=False),
                "to another's river": origin.seat != at,
                "another's reach to the river": clamp(reaches[origin.seat], _WORST_REACH),
            }
            lent = "lent", at, origin.card
            uses = () if origin.seat == at else (lent, (lent, origin.seat))
            yield from played(origin, None, features, timings(origin, landing, self._found), uses)

    def _in_lake(self, card: LakeCard, origins: list[Origin], reaches: list[float]) -> Iterator[Outcome]:
        yield not_played(imagined_in_lake(card, self._lake))
        looks = self._decks.seat_costs(card.appearance).tolist()
        for origin in origins:
            seat, cards = origin.seat, self._table[origin.seat]
            if origin.pile is None and not (origin.seen or origin.card in cards.river.cards):
                continue
            features = {
                **in_hindsight(card, origin, cards),
                **_by_name(card, origin),
                **_by_reach(card, origin, reaches),
            }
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
        copies = (one for one in self._entries if one.placed.card == origin.card and one.at == origin.seat)
        earlier = (one for one in copies if one.placed.when.earliest <= left.latest)
        entry = max(earlier, key=lambda one: one.placed.when, default=None)
        return sorted({one.seat for one in entry.origins} - {origin.seat}) if entry else []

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
