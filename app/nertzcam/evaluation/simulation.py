"""What a watcher would report of a staged game, worked out from its geometry. No pixel is drawn."""

import cmath
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from nertz_datasets.film.staging.layout import CARD_HEIGHT, CARD_WIDTH
from nertz_datasets.film.staging.moment import HEAD_RADIUS, PileId, PileKind, PlacedCard, StagedMoment
from nertz_datasets.film.staging.stage import StagedGame
from nertz_datasets.film.staging.viewpoint import Viewpoint
from nertz_models.pose import Pose, Vector, scaling
from nertz_vision.media.sound import WINDOW_SECONDS, Loudness
from nertz_vision.sightings import CELLS, CardDetection, Cover, Framing, Look, Sighting, Surface
from nertzcam.evaluation.noise import FACE, GHOSTS, HELD_FACE, INDEX, DeckAppearances, Noise, words_heard

_STEP_SECONDS = 2 * WINDOW_SECONDS
_ARM_CELLS = 4
_MARGIN_MM = 60.0
_STILL_MM = 5.0
_STEPS_A_SURVEY = 40  # A survey is a look at the whole table.
_SHOUT_DB = -22
_ROOM_DB = -45
_WORD_DELAY_SECONDS = 0.9  # From a word's start until it is reported.
# On a card, in millimetres from its middle.
_INDICES = (complex(-0.4 * CARD_WIDTH, -0.39 * CARD_HEIGHT), complex(0.4 * CARD_WIDTH, 0.39 * CARD_HEIGHT))
_SPOTS = [complex(x * CARD_WIDTH, y * CARD_HEIGHT) for x in (-0.3, 0, 0.3) for y in (-0.38, -0.13, 0.13, 0.38)]
_DEEPEST = 13  # Only this many cards from the top of a pile can show, unless it is spread.


class _VisibleCard(NamedTuple):
    """A card with the cells of its `_SPOTS` and of its indices that no other card covers."""

    card: PlacedCard
    spots: Vector
    indices: list[Vector]


class Simulation:
    """A watcher for one staged game, with the given noise.

    Its picture is the table in millimetres, with a margin, so `view` is a shift. With a `viewpoint`, people rise above
    the table and hide what is behind them from there.
    """

    def __init__(self, stage: StagedGame, noise: Noise, *, sound: bool, viewpoint: Viewpoint | None = None) -> None:
        self._stage, self._noise, self._sound, self._viewpoint = stage, noise, sound, viewpoint
        self._corner = stage.layout.table + complex(_MARGIN_MM, _MARGIN_MM)
        self.view = np.array([[1, 0, self._corner.real], [0, 1, self._corner.imag], [0, 0, 1]])
        self._shape = tuple(self._cells([self._corner])[0, ::-1] + 1)
        self._piles: dict[Hashable, _SimulatedPile] = {}
        self._hands: dict[Hashable, complex] = {}
        self._appearances = DeckAppearances(noise.rng.spawn(1)[0], len(stage.layout.mats))
        self._words = words_heard(stage.shouts, stage.seconds, noise.rng.spawn(1)[0]) if sound else []
        self._steps_given = 0

    def sightings(self, gap: tuple[float, float] = (0, 0)) -> Iterator[Sighting]:
        """Those that have not been given yet. Nothing is seen or heard between the two times of the `gap`."""
        first, times = self._steps_given, np.arange(0, self._stage.seconds, _STEP_SECONDS).tolist()
        self._steps_given = len(times)
        if not first:
            yield Framing(0, scaling(CARD_WIDTH), (round(2 * self._corner.real), round(2 * self._corner.imag)))
        for step, t in enumerate(times[first:], first):
            if gap[0] < t < gap[1]:
                continue
            moment = self._stage.at(t)
            arms = self._arms(moment)
            self._follow(moment)
            changed = [pile.unseen for pile in self._piles.values() if pile.waiting]
            yield Cover(t, np.any([arms, *changed], axis=0) | (step < 2))
            if look := self._look(t, arms, survey=step % _STEPS_A_SURVEY == 1):
                yield look
            for start in (t, t + WINDOW_SECONDS) if self._sound else ():
                voice = self._stage.loudness(start)
                decibels = _SHOUT_DB + 20 * np.log10(voice) if voice else _ROOM_DB
                yield Loudness(start, self._noise.rng.normal(decibels, 2))
            yield from (word for word in self._words if t <= word.t + _WORD_DELAY_SECONDS < t + _STEP_SECONDS)

    def lay_out(self, asked: Mapping[int, Sequence[PileKind]]) -> Iterator[Sighting]:
        """The sightings that follow, while some seats lay their cards out."""
        self._stage.lay_out(asked)
        return self.sightings()

    def _arms(self, moment: StagedMoment) -> Vector:
        cells = np.zeros(self._shape, np.uint8)
        if self._viewpoint:
            outlines = np.array([silhouette.outline for silhouette in self._viewpoint.silhouettes(moment)])
            for outline in self._cells(outlines.ravel()).astype(np.int32).reshape(len(outlines), -1, 2):
                cv2.fillConvexPoly(cells, outline, (1,))
        else:
            for arm in moment.arms:
                hand, shoulder = self._cells([arm.pose.point(35j), arm.shoulder]).tolist()
                cv2.line(cells, hand, shoulder, (1,), _ARM_CELLS - 1)
            for body in moment.bodies:
                head, trunk = self._cells([body.head, body.pose.at]).tolist()
                cv2.line(cells, head, trunk, (1,), round(2 * HEAD_RADIUS / CARD_WIDTH * CELLS))
        for card in moment.moving:
            cv2.circle(cells, self._cells([card.pose.at])[0].tolist(), CELLS // 2 + 1, (1,), cv2.FILLED)
        return cells.astype(bool)

    def _follow(self, moment: StagedMoment) -> None:
        piles: dict[Hashable, Sequence[PlacedCard]] = dict.fromkeys(self._piles, ())
        piles.update([*moment.piles.items(), *self._held(moment).items()])
        for key, cards in piles.items():
            pile = self._piles.get(key) or self._piles.setdefault(key, _SimulatedPile(np.zeros(self._shape, bool)))
            if cards is not pile.cards and cards != pile.cards:
                pile.change(cards, *self._lay(cards))

    def _look(self, t: float, arms: Vector, survey: bool) -> Look | None:
        """Look at each pile that has changed, as soon as any of it is clear, and again when more of it is."""
        over = {
            key: arms if isinstance(key, PileId) else arms & ~pile.footprint
            for key, pile in self._piles.items()
            if pile.waiting or survey
        }
        due = [key for key in over if self._piles[key].is_due(over[key], survey)]
        if not due:
            return None
        area = np.any([self._piles[key].area for key in due], axis=0) | survey
        surfaces = np.where(area, np.where(arms, Surface.PERSON, Surface.TABLE), Surface.UNKNOWN).astype(np.uint8)
        detections = list[CardDetection]()
        for key, pile in self._piles.items():
            if key in due:
                surfaces[pile.footprint & ~over[key]] = Surface.CARD
                detections += (seen for showing in pile.showing for seen in self._detect(showing, over[key]))
                pile.looked(over[key])
        for key, pile in self._piles.items():
            if key not in due and pile.cards:
                surfaces[pile.footprint & (surfaces == Surface.TABLE)] = Surface.UNKNOWN
        return Look(t, (0, 0), surfaces, tuple(detections))

    def _held(self, moment: StagedMoment) -> dict[Hashable, Sequence[PlacedCard]]:
        """Cards in a hand that has paused."""
        held: dict[Hashable, Sequence[PlacedCard]] = {}
        for arm in moment.arms:
            key = arm.player, arm.is_left
            still = abs(arm.pose.at - self._hands.get(key, 0)) < _STILL_MM
            self._hands[key] = arm.pose.at
            if still and arm.holds:
                cards = tuple(card._replace(pose=arm.pose.place(card.pose), breadth=0.5) for card in arm.holds[-1:])
                before = self._piles[key].cards if key in self._piles else ()
                same = before and before[0][:2] == cards[0][:2] and before[0].face_up == cards[0].face_up
                held[key] = before if same and abs(before[0].pose.at - cards[0].pose.at) < 2 * _STILL_MM else cards
        return held

    def _lay(self, cards: Sequence[PlacedCard]) -> tuple[list[_VisibleCard], Vector]:
        """What shows of each card of a pile, and the cells that the pile fills."""
        showing, footprint = [], np.zeros(self._shape, np.uint8)
        cards = cards if cards and cards[0].place.kind is PileKind.SPREAD else cards[-_DEEPEST:]
        for number, card in enumerate(cards):
            above = cards[number + 1 :]
            spots = _uncovered([card.pose.point(spot) for spot in _SPOTS], above[-3:], 0) if len(above) < 4 else []
            indices = _uncovered([card.pose.point(index) for index in _INDICES], above, 4) if card.face_up else []
            if indices or len(spots) > 0.7 * len(_SPOTS):
                showing.append(_VisibleCard(card, self._cells(spots), [self._on_table(index) for index in indices]))
            cv2.fillConvexPoly(footprint, (self._pose(card).corners * CELLS).astype(np.int32), (1,))
        return showing, footprint.astype(bool)

    def _detect(self, showing: _VisibleCard, arms: Vector) -> Iterator[CardDetection]:
        card, noise = showing.card, self._noise
        in_fingers = card.breadth < 1
        hidden = int(_under(arms, showing.spots).sum())
        held = max(hidden / len(_SPOTS), 0.2 * in_fingers)
        whole = len(showing.spots) - hidden > 0.62 * len(_SPOTS)
        indices = tuple(index for index in showing.indices if not _under(arms, (index[None] * CELLS).astype(int))[0])
        errors = INDEX if not whole else HELD_FACE if held else FACE
        if not (whole or indices) or noise.happens(errors.missed):
            return
        pose = self._pose(card)
        pose = pose.moved(1, noise.rng.normal(0, 0.02 if whole else 0.05, 2))
        chances = noise.read(card.card, errors, card[:4]) if card.face_up else None
        appearance = self._appearances.appearance(card, pose.centre) if whole and not held else None
        yield CardDetection(pose, chances, whole, indices, held, appearance=appearance)
        if whole and card.face_up and noise.happens(GHOSTS):
            ghost = pose.moved(1, noise.rng.normal(0, 0.25, 2))
            yield CardDetection(ghost, noise.ghost(), False, (ghost.point(0.1, 0.11),), held)

    def _pose(self, card: PlacedCard) -> Pose:
        across = cmath.rect(1, card.pose.angle)
        down = across * 1j * CARD_HEIGHT / CARD_WIDTH
        return Pose(self._on_table(card.pose.at), *(np.array([side.real, side.imag]) for side in (across, down)))

    def _on_table(self, point: complex) -> Vector:
        at = (point + self._corner) / CARD_WIDTH
        return np.array([at.real, at.imag])

    def _cells(self, points: Sequence[complex] | Vector) -> Vector:
        shifted = (np.array(points, complex) + self._corner) * CELLS / CARD_WIDTH
        cells: Vector = np.floor(shifted.view(float).reshape(-1, 2)).astype(int)
        return cells


class _SimulatedPile:
    """A pile as it lies, with three masks of cells.

    `footprint` is those that its cards fill, `area` those that its changes have touched, and `unseen` those of `area`
    that have not been seen clear since.
    """

    def __init__(self, nothing: Vector) -> None:
        self.cards: Sequence[PlacedCard] = ()
        self.showing: list[_VisibleCard] = []
        self.footprint = self.area = self.unseen = nothing
        self.waiting = self._settled = False

    def change(self, cards: Sequence[PlacedCard], showing: list[_VisibleCard], footprint: Vector) -> None:
        self.area = self.unseen = self.unseen | self.footprint | footprint
        self.cards, self.showing, self.footprint = cards, showing, footprint
        self.waiting, self._settled = True, False

    def is_due(self, arms: Vector, survey: bool) -> bool:
        """Whether to look at the pile now. Like the watcher, it waits a step to see that the cards are still."""
        settled, self._settled = self._settled, True
        clear = np.count_nonzero(self.unseen & ~arms)
        return settled and (survey or bool(clear >= min(4, int(self.unseen.sum()))))

    def looked(self, arms: Vector) -> None:
        self.unseen = self.unseen & arms
        self.waiting = bool(self.unseen.any())


def _uncovered(points: list[complex], above: Sequence[PlacedCard], margin_mm: float) -> list[complex]:
    for card in reversed(above):
        back = cmath.rect(1, -card.pose.angle)
        local = ((point, (point - card.pose.at) * back) for point in points)
        width, height = CARD_WIDTH / 2 + margin_mm, CARD_HEIGHT / 2 + margin_mm
        points = [point for point, on_card in local if abs(on_card.real) > width or abs(on_card.imag) > height]
    return points


def _under(arms: Vector, cells: Vector) -> Vector:
    hidden: Vector = arms.take(cells[:, 1] * arms.shape[1] + cells[:, 0], mode="clip")
    return hidden
