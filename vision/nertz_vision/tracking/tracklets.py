"""Follow each card from look to look, for as long as it shows in one spot."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.distance import cdist

from nertz_engine import DECK, Card
from nertz_models.pose import Image, Pose, Vector, project
from nertz_models.reader import normalised
from nertz_vision.assignment import assign
from nertz_vision.sightings import CELLS, CardDetection, Cell, Cover, Look, Surface, cell_of
from nertz_vision.tracking.grids import around, corrected

_SAME_SPOT = 0.2  # In card widths.
_HELD = 0.06  # A card with less than this share under a hand has been let go.
_MOSTLY = 0.7  # The share of a spot's cells that must have been seen clear.
_MOST_APPEARANCES = 8
_INDICES = np.array([(x, y) for x in (-0.4, 0.4) for y in (-0.39, 0.39)])  # From the middle, in widths and heights.
_NEAR = 0.6  # No detection further than this from a tracklet is of its card.
_VACATED_SECONDS = 6.0  # The table may not show until the hand that took a card has drawn back.


class Identity:
    """The fused reads of one card. Their errors are correlated, so each read adds less than the last."""

    def __init__(self, log_chances: Vector) -> None:
        self._sum, self._weight = np.zeros_like(log_chances), 0.0
        self.log_chances = self.chances = log_chances

    def add(self, log_chances: Vector, weight: float) -> None:
        self._sum = self._sum + weight * log_chances
        self._weight = self._weight + weight
        self.log_chances = normalised(self._sum / self._weight * min(self._weight**0.2, 1.3))
        self.chances = np.exp(self.log_chances)

    def absorb(self, other: Identity) -> None:
        if other is not self:
            self.add(other._sum / other._weight, other._weight)


@dataclass(eq=False)
class Tracklet:
    """A part of a card's track, in which it showed in one spot, either `whole` or only by its `indices`.

    The card came between `since` and `first`, showed until `last`, and was found gone or covered at `gone`. `since` is
    0 if it was there from the start. `left_bare` says that the table showed after it, and `let_go` that it was seen
    with no hand on it. A back has no `identity`.
    """

    pose: Pose
    identity: Identity | None
    whole: bool
    indices: tuple[Vector, ...]
    since: float
    first: float
    last: float
    gone: float = math.inf
    left_bare: bool = False
    let_go: bool = False
    looks: int = 0
    crop: Image | None = None
    appearances: list[Vector] = field(default_factory=list)
    was_missed: bool = False
    """Whether its spot has changed since it was last detected. A still spot then says nothing of this card."""
    pixel: tuple[int, int] = (0, 0)
    """Where a face was in the picture at first."""
    at: tuple[float, float] = field(init=False)
    cell: Cell = field(init=False)
    """The cell of its middle."""
    showing: tuple[Cell, ...] = field(init=False)
    """Cells in which it shows, the most telling first."""
    _corrected_by: Vector | None = None

    def __post_init__(self) -> None:
        self.at = (float(self.pose.centre[0]), float(self.pose.centre[1]))
        self.cell = cell_of(self.pose.centre)
        points = [self.pose.point(0.5, y) for y in (0.5, 0.2, 0.8)] if self.whole else self.indices
        self.showing = tuple(map(cell_of, points))

    @property
    def face_up(self) -> bool:
        return self.identity is not None

    @property
    def chances(self) -> Vector:
        assert self.identity
        return self.identity.chances

    @property
    def card(self) -> Card:
        return DECK[int(self.chances.argmax())]

    @property
    def chance(self) -> float:
        return float(self.chances.max())

    @property
    def log_chances(self) -> Vector:
        assert self.identity
        return self.identity.log_chances

    @property
    def appearance(self) -> Vector | None:
        """The mean of its looks in plain view."""
        return np.mean(self.appearances, axis=0) if self.appearances else None

    @property
    def weight(self) -> float:
        """The cost of a hypothesis that ignores this tracklet. It is low for a card that only paused in a hand."""
        rested = min(self.last - self.first, 4.0)
        showing = 1 if self.whole else 0.75 * self.chance
        return (4.5 + 2 * rested if self.let_go else 1.5 + rested) * showing

    def correct(self, correction: Vector) -> None:
        """Apply a `Framing`'s correction. Its track and its pile may both pass one on, so a repeat does nothing."""
        if correction is self._corrected_by:
            return
        self._corrected_by = correction
        self.pose = self.pose.projected(correction)
        self.indices = tuple(project(correction, index) for index in self.indices)
        self.__post_init__()


class TrackletMatcher:
    """Matches each look's detections to tracklets. `lying` has those that show, or would with no one in the way."""

    def __init__(self) -> None:
        self.lying: list[Tracklet] = []
        self._vacated: list[Tracklet] = []
        self._clear_at: Vector = np.zeros((1, 1))
        self._last_cover = -math.inf

    def cover(self, cover: Cover, correction: Vector | None) -> None:
        if correction is not None:
            # The first cover on a corrected grid marks every cell, so cells that were clear are taken to be still.
            self._clear_at[self._clear_at == self._last_cover] = cover.t
            self._clear_at = corrected(self._clear_at, correction, cover.cells.shape)
        elif self._clear_at.shape != cover.cells.shape:
            self._clear_at = np.zeros(cover.cells.shape)
        self._clear_at[~cover.cells] = self._last_cover = cover.t

    def look(self, look: Look) -> list[Tracklet]:
        """Take in a look, and return the tracklets that began with it."""
        (left, top), (rows, columns) = look.corner, look.surfaces.shape
        self._vacated = [
            tracklet
            for tracklet in self._vacated
            if not tracklet.left_bare and tracklet.gone > look.t - _VACATED_SECONDS
        ]
        for gone in self._vacated:
            gone.left_bare = look.surface_in(gone.cell) is Surface.TABLE
        near = [
            tracklet
            for tracklet in self.lying
            if -CELLS < tracklet.at[0] * CELLS - left < columns + CELLS
            and -CELLS < tracklet.at[1] * CELLS - top < rows + CELLS
        ]
        matched, begun = _match(look.cards, near), []
        for card in look.cards:
            tracklet = matched.get(card)
            if tracklet and not _shows_differently(tracklet, card, look):
                _update(tracklet, card, look.t)
                continue
            if tracklet:
                self._end(tracklet, look)
            begun.append(self._begin(card, look.t, tracklet.identity if tracklet else None))
        found, whole = set(matched.values()), [card.pose.centre.tolist() for card in look.cards if card.whole]
        for tracklet in near:
            if tracklet in found:
                continue
            if _should_show(tracklet, look, whole):
                self._end(tracklet, look)
            elif look.surface_in(tracklet.showing[0]) >= Surface.CARD and self._is_covered(tracklet.showing[0]):
                self._extend(tracklet)
                tracklet.was_missed = True
        return begun

    def catch_up(self) -> None:
        """Extend every tracklet to the last moment at which its spot looked unchanged."""
        for tracklet in self.lying:
            self._extend(tracklet)

    def _begin(self, card: CardDetection, t: float, identity: Identity | None) -> Tracklet:
        if not identity and card.log_chances is not None:
            identity = Identity(card.log_chances)
        tracklet = Tracklet(card.pose, identity, card.whole, card.indices, t, t, t)
        tracklet.since = self._last_clear(tracklet)
        _update(tracklet, card, t)
        self.lying.append(tracklet)
        return tracklet

    def _end(self, tracklet: Tracklet, look: Look) -> None:
        self._extend(tracklet)
        tracklet.gone = look.t
        tracklet.left_bare = look.surface_in(tracklet.cell) is Surface.TABLE
        self.lying.remove(tracklet)
        if tracklet.whole:
            self._vacated.append(tracklet)

    def _extend(self, tracklet: Tracklet) -> None:
        if not tracklet.was_missed:
            tracklet.last = max(tracklet.last, self._last_clear(tracklet))

    def _is_covered(self, cell: Cell) -> bool:
        return bool((around(self._clear_at, cell) < self._last_cover).any())

    def _last_clear(self, tracklet: Tracklet) -> float:
        """When the tracklet's spot was last seen clear, or 0 if never. Some cells are never recognised as table."""
        times: list[float] = around(self._clear_at, tracklet.showing[0]).ravel().tolist()
        known = [t for t in times if t > 0]
        return min(known) if len(known) > _MOSTLY * len(times) else 0.0


def _match(cards: tuple[CardDetection, ...], tracklets: list[Tracklet]) -> dict[CardDetection, Tracklet]:
    if not (cards and tracklets):
        return {}
    apart = cdist([card.pose.centre for card in cards], [tracklet.at for tracklet in tracklets])
    costs = np.full(apart.shape, math.inf)
    for row, column in np.argwhere(apart <= _NEAR).tolist():
        costs[row, column] = _match_cost(tracklets[column], cards[row], apart.item(row, column))
    return {cards[row]: tracklets[column] for row, column in assign(costs, limit=1).items()}


def _update(tracklet: Tracklet, card: CardDetection, t: float) -> None:
    tracklet.last, tracklet.looks = t, tracklet.looks + 1
    tracklet.crop = tracklet.crop if card.crop is None else card.crop
    tracklet.was_missed = False
    if card.appearance is not None and len(tracklet.appearances) < _MOST_APPEARANCES:
        tracklet.appearances.append(card.appearance)
    # An index may be that of a card beneath, so it does not show that a whole card has come to rest.
    tracklet.let_go |= card.held < _HELD and card.whole == tracklet.whole
    if tracklet.identity and card.log_chances is not None:
        tracklet.identity.add(card.log_chances, (1 if card.whole else 0.5) * (1 if card.held < _HELD else 0.6))


def _match_cost(tracklet: Tracklet, card: CardDetection, apart: float) -> float:
    """Below 1 if the detection is of this tracklet's card."""
    if tracklet.face_up != (card.log_chances is not None):
        return math.inf
    if not (tracklet.whole and card.whole):
        # An index says where it is far better than where the rest of its card is.
        known, index = (tracklet.pose, card.indices[0]) if not card.whole else (card.pose, tracklet.indices[0])
        corners = known.centre - index + _INDICES @ (known.across, known.down)
        apart = min(math.hypot(x, y) for x, y in corners.tolist())
    if card.log_chances is None:
        return apart / _SAME_SPOT
    agree = float(tracklet.chances @ np.exp(card.log_chances))
    return apart / _SAME_SPOT + 0.3 * (1 - agree) if agree > 0.02 else math.inf


def _shows_differently(tracklet: Tracklet, card: CardDetection, look: Look) -> bool:
    """Whether a card has been uncovered, or covered by another. A hand over it changes nothing."""
    if card.whole:
        return not tracklet.whole
    return tracklet.whole and look.surface_in(tracklet.cell) is Surface.CARD and card.held < _HELD


def _should_show(tracklet: Tracklet, look: Look, whole: list[list[float]]) -> bool:
    """Whether the look would have found this card, had it been there. It did find `whole` cards at those points."""
    if all(look.surface_in(cell) >= Surface.CARD for cell in tracklet.showing):
        return True
    return tracklet.whole and (
        look.surface_in(tracklet.cell) is Surface.TABLE or any(math.dist(tracklet.at, at) < 0.5 for at in whole)
    )
