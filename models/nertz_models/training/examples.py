"""Turn rendered pictures into training examples, and keep them on disk in shards."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from rich.progress import track

from nertz_datasets.art import Art
from nertz_datasets.paint import UNIT_SQUARE, project
from nertz_datasets.pictures import Picture, Studio
from nertz_datasets.pictures.studio import BARE, PERSON
from nertz_engine import DECK
from nertz_models import maps
from nertz_models.detector import Detector, Find
from nertz_models.pose import Image, Part, Pose, Vector, straighten

SIDE = 256
MOST_PARTS = 96
NOT_A_CARD = len(DECK)
PICTURES_A_SHARD = 500

_LETTER = UNIT_SQUARE * (0.13, 0.11) + (0.04, 0.04)
# Between these shares of a part in view, the detector is neither asked to find it nor blamed if it does.
_IN_VIEW = {Part.FACE: (0.5, 0.72), Part.BACK: (0.35, 0.6), Part.INDEX: (0.4, 0.8), Part.RIGHT_INDEX: (0.4, 0.8)}


def render_shards(folder: Path, art: Art, numbers: Sequence[int], *, packed: bool) -> None:
    """Render the shards that are not there yet. Packed ones are for the readers alone."""
    detector = Detector()
    folder.mkdir(parents=True, exist_ok=True)
    for number in track(numbers, "Rendering"):
        if not (path := folder / f"{'packed' if packed else 'tables'}-{number:03}.npz").exists():
            rng = np.random.default_rng([number, packed])
            save_shard(path, make_examples(Studio(art, rng), detector, rng, PICTURES_A_SHARD, packed=packed))


def save_shard(path: Path, examples: dict[str, Image]) -> None:
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        np.savez(file, allow_pickle=False, **examples)
    unfinished.replace(path)


def load_shards(folder: Path, name: str) -> Image:
    shards = [np.load(path) for path in sorted(folder.glob("*.npz"))]
    return np.concatenate([shard[name] for shard in shards if name in shard])


def samples(folder: Path, name: str) -> Image:
    """A few megabytes of examples, for calibrating the quantisation."""
    examples: Image = np.load(min(folder.glob("tables-*.npz")))[name]
    return examples[: 10_000_000 // examples[0].size]


def make_examples(
    studio: Studio, detector: Detector, rng: np.random.Generator, pictures: int, *, packed: bool = False
) -> dict[str, Image]:
    """Each picture is shrunk for the detector, and cropped at its full size for the readers."""
    examples = defaultdict(list)
    for _ in range(pictures):
        px_per_mm = float(np.exp(rng.normal(0.08, 0.3)).clip(0.55, 2.1))
        card_width = maps.CARD_WIDTH * np.exp(rng.normal(0, 0.17)).clip(0.66, 1.5)
        picture = studio.shoot(round(SIDE * px_per_mm * 61 / card_width), px_per_mm, packed=packed)
        parts = list(_parts_in_view(picture))
        finds = detector.detect(picture.bgr, maps.CARD_WIDTH * len(picture.bgr) / SIDE).finds
        for_readers = _for_readers(picture, parts, finds, rng)
        for name, example in [*(() if packed else _for_detector(picture, parts)), *for_readers]:
            examples[name].append(example)
    return {name: np.array(values) for name, values in examples.items()}


def jittered(pose: Pose, part: Part, rng: np.random.Generator, strength: float = 1) -> Pose:
    """The pose, off by about as much as the detector is."""
    error = strength * rng.uniform(0.3, 1.3) * (1.5 if part.is_index else 1)
    spin = rng.normal(0, 0.03 * error)
    scale = np.exp(rng.normal(0, 0.03 * error))
    warp = scale * np.array([[1, -spin], [spin, 1]]) + rng.normal(0, 0.018 * error, (2, 2))
    at = pose.point(*part.anchor) + rng.normal(0, 0.018 * pose.width, 2)
    return Pose.anchored(part, at, warp @ pose.across, warp @ pose.down)


_Found = tuple[int, Part, Pose, bool]


def _parts_in_view(picture: Picture) -> Iterator[_Found]:
    """Each part as its card's number, its kind, its pose and whether it is clearly in view."""
    for number, card in enumerate(picture.cards):
        ends = [(UNIT_SQUARE, Part.FACE if card.face_up else Part.BACK)]
        if card.face_up:
            kinds = (Part.INDEX, Part.RIGHT_INDEX) if card.four_indices else (Part.INDEX,)
            ends += [(end, kind) for end in (UNIT_SQUARE, 1 - UNIT_SQUARE) for kind in kinds]
        for end, part in ends:
            region = {Part.INDEX: _LETTER, Part.RIGHT_INDEX: _LETTER * (-1, 1) + (1, 0)}.get(part, UNIT_SQUARE)
            seen = picture.share_seen(number, region if end is UNIT_SQUARE else 1 - region)
            if seen > _IN_VIEW[part][0]:
                joker = card.face_up and card.card is None
                yield number, part, _pose_at(part, end, card.quad), seen > _IN_VIEW[part][1] and not joker


def _pose_at(part: Part, end: Vector, quad: Vector) -> Pose:
    on_card = cv2.getPerspectiveTransform(end, quad.astype(np.float32))
    at, right, below = project(np.array(part.anchor) + np.array([(0, 0), (0.01, 0), (0, 0.01)]), on_card)
    return Pose.anchored(part, at, (right - at) * 100, (below - at) * 100)


def _for_detector(picture: Picture, parts: list[_Found]) -> Iterator[tuple[str, Image]]:
    scale = SIDE / len(picture.bgr)
    yield "pictures", cv2.resize(picture.bgr, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    surfaces = np.dstack([picture.uppermost == PERSON, picture.uppermost >= 0, picture.uppermost == BARE])
    cells = SIDE // maps.STRIDE
    yield "surfaces", cv2.resize(surfaces.astype(np.uint8) * 255, (cells, cells), interpolation=cv2.INTER_AREA)
    yield "owners", _owners(picture, cells)
    rows = np.full((MOST_PARTS, 8), -1, np.float32)
    for row, (_, part, pose, clear) in zip(rows, parts, strict=False):
        small = pose.moved(scale)
        row[:] = part, clear, *small.point(*part.anchor), *small.across, *small.down
    yield "parts", rows


def _owners(picture: Picture, cells: int) -> Image:
    """The OWNER maps, with zeros where no card shows."""
    along = (np.arange(cells) + 0.5) * len(picture.bgr) / cells
    shown = picture.uppermost[np.ix_(along.astype(int), along.astype(int))]
    middles = np.array([*(card.quad.mean(0) for card in picture.cards), (0, 0)])
    ways = (middles[np.maximum(shown, -1)] - np.dstack(np.meshgrid(along, along))) * (shown >= 0)[..., None]
    owners: Image = (ways * SIDE / len(picture.bgr) / maps.CARD_WIDTH).astype(np.float16)
    return owners


def _for_readers(
    picture: Picture, parts: list[_Found], finds: list[Find], rng: np.random.Generator
) -> Iterator[tuple[str, Image]]:
    crops: list[tuple[Pose, Part, int]] = []
    indices = [pose.point(*part.anchor) for _, part, pose, _ in parts if part.is_index]
    for number, part, pose, clear in parts:
        pictured = picture.cards[number]
        # An index that is half covered will be found in a tight fan, so the reader must learn how much it says.
        if pictured.card and (clear or part.is_index):
            crops.append((pose, part, DECK.index(pictured.card)))
        elif not pictured.card and (pictured.face_up or rng.random() < 0.3):
            crops.append((pose, part, NOT_A_CARD))
        if not part.is_index and rng.random() < 0.35:
            crops.extend(_false_finds(pose, indices, rng))
    for quad in picture.decoys:
        crops.append((_pose_at(Part.FACE, UNIT_SQUARE, quad), Part(int(rng.choice([0, 0, 2]))), NOT_A_CARD))
    crops = [(jittered(pose, part, rng), part, label) for pose, part, label in crops]
    for pose, part, label in [*crops, *_as_found(picture, parts, finds)]:
        name = "index" if part.is_index else "face"
        yield f"{name}_crops", straighten(picture.bgr, pose, part)
        yield f"{name}_labels", np.array(label, np.int16)


def _as_found(picture: Picture, parts: list[_Found], finds: list[Find]) -> Iterator[tuple[Pose, Part, int]]:
    """What the shipped detector finds, with the errors of pose and the false finds that the readers will meet."""
    for find in (find for find in finds if find.part is not Part.BACK):
        near = [
            (_off(find, part, pose), picture.cards[number].card, clear)
            for number, part, pose, clear in parts
            if part.is_index == find.part.is_index
        ]
        off, card, clear = min(near, key=lambda found: found[0], default=(np.inf, None, False))
        if off < 1 and card and (clear or find.part.is_index):
            yield find.pose, find.part, DECK.index(card)
        elif off > (1.25 if find.part.is_index else 1.7) or not card:  # A pip may be very near an index.
            yield find.pose, find.part, NOT_A_CARD


def _off(find: Find, part: Part, pose: Pose) -> float:
    """Below 1 if the find is of this part."""
    apart = np.linalg.norm(find.pose.point(*find.part.anchor) - pose.point(*part.anchor)) / pose.width
    cosine = find.pose.down @ pose.down / np.linalg.norm(find.pose.down) / np.linalg.norm(pose.down)
    turn = np.arccos(np.clip(cosine if part.is_index else abs(cosine), -1, 1))
    return float(max(apart / (0.1 if part.is_index else 0.2), turn / 0.45))


def _false_finds(card: Pose, indices: list[Vector], rng: np.random.Generator) -> Iterator[tuple[Pose, Part, int]]:
    """What a detector might take for an index: a pip, a court's crown, a bare corner."""
    at = card.point(*((0.9, 0.11) if rng.random() < 0.25 else rng.uniform(0, 1, 2)))
    if all(np.linalg.norm(at - index) > 0.22 * card.width for index in indices):
        yield Pose.anchored(Part.INDEX, at, card.across, card.down), Part.INDEX, NOT_A_CARD
