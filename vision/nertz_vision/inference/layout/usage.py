"""How a place has been used, which says what kind of pile lies there."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

from nertz_engine import Card
from nertz_models.pose import CARD_ASPECT, Pose
from nertz_vision.inference.costs import Costs, Features, clamp
from nertz_vision.reading.rows import offset
from nertz_vision.tracking import Tracklet
from nertz_vision.tracking.places import Place, faces, tops

_RESTED = 2.0  # The weight of a tracklet that was more than a pause.
_LEGIBLE = 0.7
DEAL_TRACKLETS = 16  # The dealt card is looked for among this many of a place's first faces.
_MOST_NERTZ_CARDS = 13
_FIRST_LOOKS_SECONDS = 6.0


class PlaceUsage:
    """Counts of what has happened at one place. `dealt` is the first card that lay there, and `dealt_pose` is where."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.dealt: Tracklet | None = None
        self.dealt_pose = place.home.pose
        self.first_change = math.inf
        """When a card other than the dealt one first rested here."""
        self.fed = defaultdict[Place, set[Card]](set)
        """For other places, the cards that showed there just after they did here."""
        self._cards: list[Card] = []
        self._counts = Counter[str]()

    def review_deal(self) -> None:
        first_faces = faces(self.place.tracklets)[:DEAL_TRACKLETS]
        if whole := tops(first_faces):
            self.dealt = next((tracklet for tracklet in whole if tracklet.weight > _RESTED), whole[0])
            self.dealt_pose = _dealt_pose(self.dealt, first_faces)

    def add(self, tracklet: Tracklet, showed_nearby: bool) -> None:
        """Count a tracklet, once. `showed_nearby` is whether its card had just been seen at another place."""
        if not tracklet.face_up:
            self._counts["backs"] += bool(self._cards)
        elif not tracklet.whole:
            self._counts["fanned"] += tracklet.weight > 3.5
        elif tracklet.chance > _LEGIBLE:
            self._counts["let go" if tracklet.let_go else "held"] += tracklet.weight > _RESTED
            if not self._cards or tracklet.card != self._cards[-1]:
                self._count_change(tracklet, showed_nearby)

    @property
    def laid_at(self) -> float | None:
        """When the dealt card was put down, unless it was only hidden or overlooked at first."""
        return self.dealt.first if self.dealt and 0 < self.dealt.since < self.dealt.first else None

    @property
    def only_rises(self) -> bool:
        """Whether it is so plainly a lake pile that it need not be weighed as a seat's."""
        return self._counts["rose"] > max(2, 0.7 * len(self._cards)) + self._counts["backs"]

    def signs(self, costs: Costs, kind: str = "") -> Features:
        """The signs of use that say anything about a kind of pile: those that have a cost, after its name."""
        counts = self._counts
        signs = {
            "showed backs": clamp(counts["backs"], 3),
            "was fanned": math.log1p(counts["fanned"]),
            "was built down": clamp(counts["built"], 4),
            "rose in suit": clamp(counts["rose"], 4),
            "took cards from nearby": clamp(counts["brought"], 4),
            "turned up new cards": clamp(counts["turned up"], 4),
            "turned up more than a Nertz pile": clamp(counts["turned up"] - _MOST_NERTZ_CARDS, 12),
            "repeated cards": clamp(counts["repeated"], 6),
            "was always in a hand": counts["held"] / (counts["held"] + 3 * counts["let go"] + 1),
        }
        return {kind + name: amount for name, amount in signs.items() if kind + name in costs}

    def _count_change(self, tracklet: Tracklet, showed_nearby: bool) -> None:
        card, counts = tracklet.card, self._counts
        if self._cards:
            old = self._cards[-1]
            if card.suit is old.suit and 0 < card.rank - old.rank < 3:
                counts["rose"] += 1
            elif card.fits_river(old):
                counts["built"] += 1
            elif card in self._cards[-40:-2]:
                counts["repeated"] += 1
            elif not old.fits_river(card) and card not in self._cards[-2:]:
                counts["brought" if showed_nearby else "turned up"] += 1
            if tracklet.weight > 2 * _RESTED + 1 and self.dealt and card != self.dealt.card:
                self.first_change = min(self.first_change, tracklet.first)
        self._cards.append(card)


def _dealt_pose(dealt: Tracklet, first_faces: Sequence[Tracklet]) -> Pose:
    """The pose in which the dealt card lay longest, since it is often askew at first.

    In a hand that was under way, columns end at different depths, so the pose of the column's head is used.
    """
    found = (face for face in first_faces if face.since == 0 and face.first < dealt.first + _FIRST_LOOKS_SECONDS)
    if covered := [tracklet for tracklet in found if not tracklet.whole and tracklet.weight > _RESTED / 2]:
        head = max(covered, key=lambda tracklet: math.dist(tracklet.at, dealt.at))
        # An index says how far along its column a card lies, and the top card says the rest better.
        return dealt.pose.moved(1, offset(dealt.pose, head.pose)[1] / CARD_ASPECT * dealt.pose.down)
    later = (top for top in tops(first_faces) if top.let_go and top.first > dealt.first)
    same = takewhile(lambda tracklet: tracklet.card == dealt.card, later)
    return max([dealt, *same], key=lambda tracklet: tracklet.last - tracklet.first).pose
