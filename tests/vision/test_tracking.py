"""Short scenes at a drawn table, through the real watcher and networks: one track for each card."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
import pytest

from nertz_datasets.art import Art
from nertz_datasets.art.arms import arm_quad
from nertz_datasets.paint import Shadow, paste, project
from nertz_datasets.pictures.spread import lettered_deck, spread
from nertz_engine import DECK, Card
from nertz_models.pose import Part, Pose
from nertz_vision.media import Frame
from nertz_vision.sightings import CardDetection, Cover, Framing, Look, Surface, TableLost
from nertz_vision.tracking import Arrivals, CardTracker
from nertz_vision.tracking.tracklets import TrackletMatcher
from nertz_vision.watcher import Watcher

SIZE = (640, 480)
PX_PER_MM = 1.2
FPS = 15
MIDDLE = (0, 0)
SHOULDER = np.array([60, 500])
AROUND = {"KD": (-190, -120), "3C": (-70, -130), "JS": (80, -125), "8H": (195, -110), "QC": (-180, 60), "AD": (185, 50)}


@dataclass
class Lying:
    name: str | None
    at: np.ndarray


class Scene:
    """Places are millimetres from the middle of the picture. `lens` changes each picture, given its time."""

    def __init__(self, recognizer, lying):
        rng = np.random.default_rng(1)
        self.deck, self.arm = lettered_deck(rng), Art().arm(rng)
        grain = cv2.GaussianBlur(rng.normal(0, 14, (*SIZE[::-1], 1)), (0, 0), 1.5)[..., None]
        self.table = np.uint8(np.clip(grain + np.array([70, 110, 50]), 0, 255))
        self.lying = [Lying(name, np.array(at, float)) for name, at in lying.items()]
        self.t, self.hand, self.body, self.lens = 0.0, None, None, lambda _, picture: picture
        self.watcher, self.arrivals, self.tracks, self.sightings = Watcher(recognizer), Arrivals(), [], []
        self.tracker = CardTracker(lambda track: (self.arrivals.add(track), self.tracks.append(track)))
        self.wait(0.6)

    def put(self, name, at, press=0.2):
        self.lying.append(card := Lying(name, SHOULDER * 0.6))
        self._move(card.at, at, card)
        return self.wait(press)._leave()

    def slide(self, by):
        card = self.lying[-1]
        self._move(SHOULDER * 0.6, card.at)
        self._move(card.at, card.at + by, card)
        return self._leave()

    def take(self):
        card = self.lying[-1]
        self._move(SHOULDER * 0.6, card.at)
        self._move(card.at, SHOULDER * 0.6, card)
        self.lying.pop()
        self.hand = None
        return self.wait(0.6)

    def rest_hand(self, at, seconds):
        self._move(SHOULDER * 0.6, at)
        return self.wait(seconds)._leave()

    def wait(self, seconds):
        for _ in range(round(seconds * FPS)):
            self._show()
        return self

    def finish(self):
        """The names of the arrivals."""
        self.tracker.finish()
        return [str(arrival.card) for arrival in self.arrivals]

    def _leave(self):
        self._move(self.hand, SHOULDER * 0.6)
        self.hand = None
        return self.wait(0.6)

    def _move(self, start, end, card=None):
        for self.hand in np.linspace(start, end, 6):
            if card:
                card.at = self.hand
            self._show()

    def _show(self):
        sprites = [self.deck.face(Card.parse(card.name)) if card.name else self.deck.back for card in self.lying]
        picture = spread(self.table, [(sprites[n], card.at, 0.1 * n) for n, card in enumerate(self.lying)], PX_PER_MM)
        to_picture = np.array([[PX_PER_MM, 0, SIZE[0] / 2], [0, PX_PER_MM, SIZE[1] / 2], [0, 0, 1]])
        if self.hand is not None:
            paste(picture, self.arm, project(arm_quad(self.hand, SHOULDER), to_picture), Shadow((14, 8), 10, 0.4))
        if self.body is not None:
            paste(picture, self.body, project(150 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]), to_picture))
        for sighting in self.watcher.watch(Frame(self.t, np.ascontiguousarray(self.lens(self.t, picture)))):
            self.sightings.append(sighting)
            self.tracker.feed(sighting)
        self.t += 1 / FPS


def twisted(picture, degrees=0, by=(0, 0)):
    move = cv2.getRotationMatrix2D((300, 200), degrees, 1) + np.column_stack([np.zeros((2, 2)), by])
    return cv2.warpAffine(picture, move, SIZE, borderMode=cv2.BORDER_REPLICATE)


@pytest.mark.parametrize("bare_seconds", [1, 12, 13])  # After a while the table is searched for every other second.
def test_the_first_card_on_a_bare_table_arrives_where_and_when_it_lands(recognizer, bare_seconds):
    scene = Scene(recognizer, {}).wait(bare_seconds).put("9D", (50, -25)).wait(1)
    assert scene.finish() == ["9D"]
    (arrival,) = scene.arrivals
    assert arrival.pixel == pytest.approx((380, 210), abs=8)
    assert arrival.t == pytest.approx(bare_seconds + 1.2, abs=0.7)


def test_each_card_of_a_growing_pile_arrives_once_even_if_pressed(recognizer):
    scene = Scene(recognizer, AROUND).put("AS", MIDDLE).put("2S", (4, 6), press=1.2).put("3S", (-3, 2))
    assert scene.finish() == ["AS", "2S", "3S"]


def gaps(scene):
    times = [sighting.t for sighting in scene.sightings if isinstance(sighting, Cover)]
    return [later - earlier for earlier, later in pairwise(times) if not 0 < later - earlier < 0.3]


def test_a_picture_that_freezes_is_a_gap_and_is_reported(recognizer):
    scene, shown, flicker = Scene(recognizer, AROUND), [], np.random.default_rng(0)

    def freezing(t, picture):
        shown[:] = shown if 0.9 < t < 5 else [picture]
        return cv2.add(shown[0], flicker.integers(0, 3, picture.shape, np.uint8))

    scene.lens = freezing
    scene.put("AS", MIDDLE).wait(1)
    assert scene.watcher.freezes.seconds == pytest.approx(2.3, abs=0.2)
    scene.wait(3)
    assert gaps(scene) == pytest.approx([3.6], abs=0.2)
    (warning,) = scene.watcher.freezes.warnings("a.mp4", 60)
    assert "frozen for 4 s in all, first at 0:01:01" in warning


def test_a_still_table_is_no_gap_even_if_a_hand_stops_dead_on_it(recognizer):
    scene = Scene(recognizer, AROUND).put("AS", MIDDLE).wait(2)
    scene._move(SHOULDER * 0.6, np.array(MIDDLE))
    scene.wait(2)._move(scene.hand, scene.hand + 4)
    assert (gaps(scene), scene.watcher.freezes.spans) == ([], [])


def test_two_copies_of_a_card_are_two_arrivals(recognizer):
    assert Scene(recognizer, AROUND).put("6H", (-45, 0)).put("6H", (45, 0)).finish() == ["6H", "6H"]


@pytest.mark.parametrize(("under", "is_seen"), [(None, True), ("KH", False)])
def test_a_face_that_never_lies_still_is_seen_only_in_the_place_of_a_back(recognizer, under, is_seen):
    scene = Scene(recognizer, AROUND | {under: MIDDLE})
    scene.lying.append(card := Lying("5C", np.zeros(2)))
    for _ in range(4):
        card.at = card.at + 3
        scene.wait(1 / FPS)
    scene.lying.pop()
    assert ("5C" in [str(track.card) for track in scene.wait(1).tracker.tracks]) == is_seen


def test_a_card_that_is_turned_up_arrives(recognizer):
    scene = Scene(recognizer, AROUND | {None: MIDDLE}).take().put("5C", MIDDLE)
    assert scene.finish() == ["5C"]


@pytest.mark.parametrize(
    "disturb",
    [
        lambda scene: scene.slide((12, -6)),
        lambda scene: scene.slide((45, 0)),
        lambda scene: scene.rest_hand((0, -70), 5),
        lambda scene: scene.put(None, MIDDLE).take(),
    ],
    ids=["nudged", "slid", "under a hand", "under a card"],
)
def test_a_card_keeps_its_track(recognizer, disturb):
    scene = disturb(Scene(recognizer, AROUND | {"7S": MIDDLE}))
    assert scene.finish() == []
    assert [str(track.card) for track in scene.tracks].count("7S") == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "lens",
    [
        lambda t, picture: cv2.convertScaleAbs(picture, alpha=0.55 if 1 < t < 3 else 1),
        lambda t, picture: np.uint8(picture * (1 - 0.45 * (abs(np.arange(SIZE[0]) - 150 * t) < 90))[:, None]),
        lambda t, picture: twisted(picture, 0.4 * t, (7 * t, -4 * t)),
        lambda t, picture: twisted(picture, 0, (30, 20)) if t > 1 else picture,
        lambda t, picture: twisted(picture, 11) if t > 1 else picture,
        lambda t, picture: np.rot90(picture) if t > 1 else picture,
    ],
    ids=["exposure", "shadow", "drift", "knock", "twist", "on its side"],
)
def test_tracks_outlast_a_troubled_camera(recognizer, lens):
    scene = Scene(recognizer, AROUND)
    scene.lens = lens
    assert scene.wait(2.5).put("4H", MIDDLE).finish() == ["4H"]
    assert sorted(str(track.card) for track in scene.tracks) == sorted([*AROUND, "4H"])


def test_a_table_that_is_cleared_is_seen_to_be_bare(recognizer):
    scene = Scene(recognizer, AROUND)
    scene.lying.clear()
    assert scene.wait(4).tracker.lying == []


@pytest.mark.slow
@pytest.mark.parametrize("pause", [0, 60], ids=["the clock runs on", "the clock jumps"])
@pytest.mark.parametrize("seed", [7, 9])
def test_a_cut_to_a_new_deal_keeps_the_table_in_its_place(recognizer, pause, seed):
    names = [str(DECK[number]) for number in np.random.default_rng(seed).permutation(len(DECK))]
    places = [(x, y) for x in range(-220, 230, 88) for y in (-140, -45, 50, 145)]
    scene = Scene(recognizer, dict(zip(names, places, strict=False))).wait(0.5)
    before, last_cover = scene.tracker.framing, scene.t - 1 / FPS
    rows = zip(names[-8:], places[0:16:4] + places[3:16:4], strict=True)
    scene.lying = [Lying(name, np.array(at, float)) for name, at in rows]
    scene.t, scene.sightings = scene.t + pause, []
    scene.wait(7)  # Long enough for a second survey.
    corner = before.middle + 3
    for framing in (sighting for sighting in scene.sightings if isinstance(sighting, Framing)):
        assert not framing.fresh
        assert framing.pixel(corner) == pytest.approx(before.pixel(corner), abs=before.card_pixels / 4)
    next_cover = next(sighting.t for sighting in scene.sightings if isinstance(sighting, Cover))
    assert next_cover - last_cover == pytest.approx(pause, abs=0.1)
    assert sorted(str(tracklet.card) for tracklet in scene.tracker.lying) == sorted(names[-8:])


@pytest.mark.slow
def test_a_camera_that_is_swung_away_loses_the_table(recognizer):
    scene = Scene(recognizer, AROUND).wait(0.4)
    scene.lens = lambda *_: Art().table(np.random.default_rng(4), SIZE, 1)[..., ::-1]
    (lost,) = (sighting for sighting in scene.wait(6).sightings if isinstance(sighting, TableLost))
    assert lost.t == pytest.approx(1, abs=1.6)
    assert scene.finish() == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_someone_leaning_over_a_card_is_never_bare_table(recognizer, seed):
    scene = Scene(recognizer, AROUND | {"7S": MIDDLE})
    scene.body, scene.sightings = Art().body(np.random.default_rng(seed)), []
    looks = [sighting for sighting in scene.wait(4.5).sightings if isinstance(sighting, Look)]
    assert looks
    assert Surface.TABLE not in {look.surface_at(scene.tracker.framing.middle) for look in looks}
    scene.body = None
    assert scene.wait(1).finish() == []


def test_an_index_does_not_show_that_a_held_card_was_let_go():
    pose, matcher = Pose(np.array([2.0, 2]), np.array([1.0, 0]), np.array([0, 1.42])), TrackletMatcher()
    name, index = np.log(np.eye(52)[4] + 1e-9), (pose.point(*Part.INDEX.anchor),)
    for t, (whole, held) in enumerate([(True, 0.3), (False, 0)]):
        matcher.look(Look(t, (0, 0), np.zeros((12, 12), np.uint8), (CardDetection(pose, name, whole, index, held),)))
    assert [(one.looks, one.let_go) for one in matcher.lying] == [(2, False)]
