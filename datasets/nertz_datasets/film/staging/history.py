"""Every card's moves in one history, so that asking about a time need not visit the cards that lie still."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from operator import itemgetter

from nertz_datasets.film.staging.moment import PileId, Piles, PlacedCard, bottom_first
from nertz_datasets.film.staging.motion import Trajectory
from nertz_datasets.film.staging.people import PlayerHand
from nertz_datasets.film.staging.tabletop import Piece, PieceSpot

Held = Mapping[PlayerHand, tuple[PlacedCard, ...]]


class CardHistory:
    """`times` are those at which a card starts or stops moving."""

    def __init__(self, trajectories: Mapping[Piece, Trajectory[PieceSpot]]) -> None:
        self._trajectories = trajectories
        self.times: list[float] = []
        self._states: list[tuple[Piles, Held, tuple[Piece, ...]]] = []
        contents = defaultdict[PileId | PlayerHand, dict[Piece, PlacedCard]](dict)
        piles: dict[PileId, tuple[PlacedCard, ...]] = {}
        held: dict[PlayerHand, tuple[PlacedCard, ...]] = {}
        moving: dict[Piece, None] = {}  # Unlike a set, this keeps its order from run to run.
        for t, together in groupby(sorted(self._steps(), key=itemgetter(0)), key=itemgetter(0)):
            touched = {}
            for _, piece, spot, arrives in together:
                holder = spot.hand or spot.place
                touched[holder] = contents[holder]
                if arrives:
                    contents[holder][piece] = PlacedCard(*piece, spot.place, spot.pose, spot.face_up, spot.layer)
                    moving.pop(piece, None)
                else:
                    del contents[holder][piece]
                    moving[piece] = None
            for holder, cards in touched.items():
                if isinstance(holder, PlayerHand):
                    held = held | {holder: bottom_first(cards.values())}
                else:
                    piles = piles | {holder: bottom_first(cards.values())}
                    piles = {place: pile for place, pile in piles.items() if pile}
            self.times.append(t)
            self._states.append((piles, held, tuple(moving)))

    def at(self, t: float) -> tuple[Piles, Held, tuple[PlacedCard, ...]]:
        """The cards that lie still, those that lie in a hand, and those that are on their way."""
        piles, held, moving = self._states[bisect_right(self.times, t) - 1]
        return piles, held, bottom_first(self._on_its_way(piece, t) for piece in moving)

    def _steps(self) -> Iterator[tuple[float, Piece, PieceSpot, bool]]:
        """Each time that a piece arrives at a spot, or leaves it."""
        for piece, trajectory in self._trajectories.items():
            yield -math.inf, piece, trajectory.segments[0].to, True
            for before, segment in pairwise(trajectory.segments):
                yield segment.start, piece, before.to, False
                yield segment.end, piece, segment.to, True

    def _on_its_way(self, piece: Piece, t: float) -> PlacedCard:
        before, after, share = self._trajectories[piece].at(t)
        pose = before.on_table(t).towards(after.on_table(t), share)
        breadth = 1.0 if before.face_up == after.face_up else abs(math.cos(share * math.pi))
        face_up = before.face_up if share < 0.5 else after.face_up
        return PlacedCard(*piece, after.place, pose, face_up, after.layer, breadth)
