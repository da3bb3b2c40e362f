"""Set a random table and photograph it."""

from dataclasses import dataclass

import cv2
import numpy as np

from nertz_datasets import camera
from nertz_datasets.art import Art, Deck
from nertz_datasets.art.arms import ARM_MM, arm_quad
from nertz_datasets.paint import UNIT_SQUARE, Image, Points, Shadow, paste, project, rectangle
from nertz_datasets.pictures.piles import Laid, any_pile
from nertz_engine import DECK, Card

BARE = -1
PERSON = -2
CLUTTER = -3
_POOL = 12
_PILES_APART_MM = 105
_ODD_WIDTHS_MM = (44, 68)


@dataclass(frozen=True)
class PicturedCard:
    """`card` is None for a back or a joker. `quad` runs clockwise from the card's top left, in pixels."""

    card: Card | None
    face_up: bool
    quad: Points
    four_indices: bool


@dataclass(frozen=True)
class Picture:
    """A rendered table with its truth.

    `uppermost` says for each pixel what shows there: a place in `cards`, or BARE, PERSON or CLUTTER.
    """

    bgr: Image
    cards: list[PicturedCard]
    uppermost: Image
    decoys: list[Points]

    def share_seen(self, number: int, part: Points = UNIT_SQUARE) -> float:
        """How much shows of a quadrilateral `part` of a card, given in shares of its width and height."""
        on_card = cv2.getPerspectiveTransform(UNIT_SQUARE, self.cards[number].quad.astype(np.float32))
        across, down = (np.indices((6, 6)).reshape(2, -1, 1) + 0.5) / 6
        x, y = np.floor(project(part[0] + across * (part[1] - part[0]) + down * (part[3] - part[0]), on_card)).T
        inside = (x >= 0) & (y >= 0) & (x < self.bgr.shape[1]) & (y < self.bgr.shape[0])
        return float((self.uppermost[y[inside].astype(int), x[inside].astype(int)] == number).sum() / len(x))


class Studio:
    """Renders random tables. It keeps a pool of decks and arms, since making them costs more than a picture does."""

    def __init__(self, art: Art, rng: np.random.Generator) -> None:
        self._art, self._rng = art, rng
        self._decks = [self._any_deck() for _ in range(_POOL)]
        self._arms = [art.arm(rng) for _ in range(_POOL)]

    def shoot(self, side: int, px_per_mm: float) -> Picture:
        rng = self._rng
        self._decks[rng.integers(_POOL)] = self._any_deck()
        if rng.random() < 0.15:
            self._arms[rng.integers(_POOL)] = self._art.arm(rng)
        table = _Table(self._art, rng, side, px_per_mm)
        for _ in range(rng.poisson(1.2)):
            table.lay_clutter(self._art.clutter(rng) if rng.random() < 0.5 else self._art.lookalike(rng))
        if rng.random() < 0.15:
            table.reach_in(self._arms, None)  # The cards that land on this hand look held.
        places = table.free_places(int(rng.integers(3, 18)) if rng.random() < 0.94 else 0)
        for centre in places:
            table.lay_pile(self._decks, centre, any_pile(rng))
        for _ in range(rng.choice(4, p=(0.25, 0.35, 0.25, 0.15))):
            table.reach_in(self._arms, places[rng.integers(len(places))] if places and rng.random() < 0.6 else None)
        for _ in range(rng.choice(3, p=(0.68, 0.22, 0.1))):
            table.lean_in(self._art.body(rng))
        bgr = camera.photographed(table.bgr, rng)
        if px_per_mm > 0.8 and rng.random() < 0.35:
            bgr = camera.streamed(bgr, rng)
        return Picture(bgr, table.cards, table.uppermost, table.decoys)

    def _any_deck(self) -> Deck:
        deck = self._art.novelty_deck(self._rng) if self._rng.random() < 0.38 else self._art.deck(self._rng)
        if self._rng.random() < 0.2:
            deck.back = deck.cut(self._art.novelty_back(self._rng))
        if self._rng.random() < 0.15:
            deck.size_mm = self._rng.uniform(*_ODD_WIDTHS_MM), self._rng.uniform(86, 100)
        return deck


class _Table:
    """A picture while it is being painted."""

    def __init__(self, art: Art, rng: np.random.Generator, side: int, px_per_mm: float) -> None:
        self._art, self._rng, self._px_per_mm = art, rng, px_per_mm
        self._reach_mm = side / px_per_mm / 2
        tilt = np.radians(rng.uniform(0, 25) if rng.random() < 0.65 else rng.uniform(25, 62))
        scale = px_per_mm / np.sqrt(np.cos(tilt))
        self._view = camera.view((side, side), scale, tilt, rng.uniform(0, 2 * np.pi), rng.uniform(800, 1800))
        self.bgr = art.table(rng, (side, side), px_per_mm)
        if rng.random() < 0.3:
            mat = rectangle(rng.uniform(0, side, 2), (side * rng.uniform(0.4, 1.5), side * 1.5), rng.uniform(0, np.pi))
            paste(self.bgr, cv2.cvtColor(art.table(rng, (side, side), px_per_mm), cv2.COLOR_BGR2BGRA), mat)
        for _ in range(rng.poisson(3) if rng.random() < 0.25 else 0):
            words = art.cloth_print(rng)
            paste(self.bgr, words, self._place_for(words))
        self.uppermost = np.full((side, side), BARE, np.int16)
        self.cards: list[PicturedCard] = []
        self.decoys: list[Points] = []
        x, y = rng.normal(0, 0.5, 2) * px_per_mm
        # Flat cards in soft light cast next to no shadow, and then a ribbon looks like one long card.
        darkness = rng.uniform(0.1, 0.65) if rng.random() < 0.65 else rng.uniform(0, 0.1)
        self._card_shadow = Shadow((x, y), rng.uniform(0.8, 1.8) * px_per_mm, darkness)

    def free_places(self, tries: int) -> list[Points]:
        places: list[Points] = []
        for place in self._rng.uniform(-self._reach_mm, self._reach_mm, (tries, 2)):
            if all(np.linalg.norm(place - other) > _PILES_APART_MM for other in places):
                places.append(place)
        return places

    def lay_pile(self, decks: list[Deck], centre: Points, pile: list[Laid]) -> None:
        rng = self._rng
        is_askew = rng.random() < 0.55
        heading = rng.uniform(0, 2 * np.pi) if is_askew else rng.integers(4) * np.pi / 2 + rng.normal(0, 0.06)
        turn = np.array([[np.cos(heading), np.sin(heading)], [-np.sin(heading), np.cos(heading)]])
        deck, mixed, aged = decks[rng.integers(_POOL)], rng.random() < 0.3, rng.random() < 0.25
        for laid in pile:
            deck = decks[rng.integers(_POOL)] if mixed else deck
            card = DECK[rng.integers(52)] if laid.face_up and rng.random() > 0.03 else None
            nameless = self._art.foreign_card if rng.random() < 0.4 else self._art.joker
            sprite = deck.face(card) if card else nameless(rng, deck) if laid.face_up else deck.back
            angle = heading + laid.angle + np.pi * rng.integers(2)
            outline = rectangle(centre + np.array([laid.x, laid.y]) @ turn, deck.size_mm, angle)
            bent = project(outline + rng.normal(0, rng.choice([0.2, 1.3]), (4, 2)), self._view)
            if self._lay(_tinted(sprite, rng, 0.06) if aged else sprite, bent, self._card_shadow, len(self.cards)):
                self.cards.append(PicturedCard(card, laid.face_up, bent, deck.four_indices))

    def lay_clutter(self, sprite: Image) -> None:
        quad = self._place_for(sprite)
        if self._lay(sprite, quad, self._card_shadow, CLUTTER):
            self.decoys.append(quad)

    def reach_in(self, arms: list[Image], pile: Points | None) -> None:
        """Add an arm, with its fingers on a `pile` or anywhere."""
        rng = self._rng
        limb = self._art.limb(rng) if rng.random() < 0.45 else None
        arm = _tinted(arms[rng.integers(_POOL)] if limb is None else _as_arm(limb, rng), rng, 0.1)
        fingertips = self._anywhere() if pile is None else pile + rng.normal(0, 22, 2)
        quad = arm_quad(fingertips, fingertips + rng.normal(0, 1, 2), rng.uniform(0.75, 1.35))
        if (np.column_stack([quad, np.ones(4)]) @ self._view[2]).min() < 0.3:
            return  # The elbow would be behind the camera.
        if rng.random() < 0.4:
            arm = cv2.blur(arm, rng.integers(1, 22, 2).tolist())
        x, y = rng.normal(0, 12, 2) * self._px_per_mm
        self._lay(arm, project(quad, self._view), Shadow((x, y), 12 * self._px_per_mm, rng.uniform(0.05, 0.6)), PERSON)

    def lean_in(self, body: Image) -> None:
        rng = self._rng
        size = np.array(body.shape[1::-1]) * rng.uniform(0.8, 1.6) * (1, rng.uniform(0.35, 1.2))
        place = rng.normal(0, self._reach_mm, 2)
        quad = project(rectangle(place, (size[0], size[1]), rng.uniform(0, 7)), self._view)
        if np.abs(quad).max() < 8 * len(self.bgr):
            self._lay(cv2.blur(body, rng.integers(1, 9, 2).tolist()), quad, Shadow((0, 0), 20, 0.3), PERSON)

    def _anywhere(self) -> Points:
        return self._rng.uniform(-self._reach_mm, self._reach_mm, 2)

    def _place_for(self, sprite: Image) -> Points:
        return project(rectangle(self._anywhere(), sprite.shape[1::-1], self._rng.uniform(0, 7)), self._view)

    def _lay(self, sprite: Image, quad: Points, shadow: Shadow, label: int) -> bool:
        if stamp := paste(self.bgr, sprite, quad, shadow):
            window, alpha = stamp
            self.uppermost[window][alpha > 127] = label
        return stamp is not None


def _tinted(sprite: Image, rng: np.random.Generator, strength: float) -> Image:
    return cv2.transform(sprite, np.diag([*np.exp(-abs(rng.normal(0, strength, 3)) * (1.6, 1.2, 1)), 1]))


def _as_arm(limb: Image, rng: np.random.Generator) -> Image:
    """Scaled so that its hand is about as wide as a real one, on a sprite of an arm's size."""
    hand_width = np.percentile((limb[: len(limb) // 2, :, 3] > 127).sum(1), 80) + 1
    scale = min(rng.uniform(75, 110) / hand_width, ARM_MM[0] / limb.shape[1])
    warp = np.array([[scale * rng.choice([1, -1]), 0, 0], [0, scale, 0]])
    warp[0, 2] = ARM_MM[0] / 2 - warp[0, 0] * limb.shape[1] / 2
    return cv2.warpAffine(limb, warp, ARM_MM)
