"""The detector: an Ultralytics network, its augmentation, its targets and its loss."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from ultralytics.nn.tasks import BaseModel, parse_model, yaml_model_load

from nertz_datasets.paint import clouds
from nertz_models import maps
from nertz_models.pose import Image, Part, Vector
from nertz_models.training.examples import SIDE, load_shards

PIXEL_ZERO = 128
PIXEL_SCALE = 1 / 64

_BATCH = 8
_CROP = 224
_CELLS = _CROP // maps.STRIDE
_SPREAD = {Part.FACE: 1.5, Part.BACK: 1.5, Part.INDEX: 0.75, Part.RIGHT_INDEX: 0.75}
_IMPORTANCE = np.array([0.5, 0.5, 1.5, 1.5, 1.5, 1.5, 3, 3, 3], np.float32)


class DetectorNetwork(nn.Module):
    """BGR bytes (batch, height, width, 3) in; the maps of `nertz_models.maps` out, as logits where they are chances."""

    def __init__(self) -> None:
        super().__init__()
        self.yolo = BaseModel()
        layers = yaml_model_load(Path(__file__).with_suffix(".yaml"))
        self.yolo.model, self.yolo.save = parse_model(layers, ch=3, verbose=False)
        with torch.no_grad():
            # Nearly every cell is empty, and training starts badly unless the network knows it.
            self.get_parameter(f"yolo.model.{len(self.yolo.model) - 1}.bias")[maps.PARTS] = -4

    def forward(self, pictures: Tensor) -> Tensor:
        found: Tensor = self.yolo((pictures.float().permute(0, 3, 1, 2) - PIXEL_ZERO) * PIXEL_SCALE)
        return found.float()


class DetectorLoss:
    """Each call gives the loss on a fresh batch of augmented pictures."""

    def __init__(self, network: nn.Module, shards: Path) -> None:
        self._network, self._rng = network, np.random.default_rng()
        self._pictures, self._surfaces, self._owners, self._parts = (
            load_shards(shards, name) for name in ("pictures", "surfaces", "owners", "parts")
        )

    def __call__(self) -> Tensor:
        batch = [self._example(int(n)) for n in self._rng.integers(len(self._pictures), size=_BATCH)]
        pictures, surfaces, owners, heat, care, geometry, weight = (
            torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True)
        )
        found = self._network(pictures)
        peaks = heat == 1
        count = peaks.sum().clamp(min=20)
        logits = found[:, maps.PARTS]
        chance = logits.sigmoid()
        missed = -functional.logsigmoid(logits) * (1 - chance) ** 2
        invented = -functional.logsigmoid(-logits) * chance**2 * (1 - heat) ** 4 * care
        misplaced = (found[:, maps.GEOMETRY] - geometry).abs() * weight
        mistaken = functional.binary_cross_entropy_with_logits(found[:, maps.SURFACES], surfaces)
        owned = owners != 0
        misowned = ((found[:, maps.OWNER] - owners).abs() * owned).sum() / owned.sum().clamp(min=1000)
        loss: Tensor = (torch.where(peaks, missed, invented).sum() + misplaced.sum()) / count
        return loss + 5 * mistaken + 3 * misowned

    def _example(self, number: int) -> tuple[Image, ...]:
        rng = self._rng
        picture = self._pictures[number]
        surfaces = self._surfaces[number]
        parts = self._parts[number]
        owners = self._owners[number].astype(np.float32)
        parts = parts[parts[:, 0] >= 0]
        if turns := int(rng.integers(4)):
            picture, surfaces, owners = (cv2.rotate(layer, turns - 1) for layer in (picture, surfaces, owners))
            for _ in range(turns):
                owners = np.dstack([-owners[..., 1], owners[..., 0]])
                parts[:, 2:] = np.stack([-parts[:, 3::2], parts[:, 2::2]], axis=2).reshape(-1, 6)
                parts[:, 2] += SIDE
        column, row = rng.integers((SIDE - _CROP) // maps.STRIDE + 1, size=2)
        left, top = column * maps.STRIDE, row * maps.STRIDE
        parts[:, 2:4] -= (left, top)
        surfaces, owners = (
            layer[row : row + _CELLS, column : column + _CELLS].transpose(2, 0, 1) for layer in (surfaces, owners)
        )
        gains = np.exp(rng.normal(0, 0.12) + rng.laplace(0, 0.09) * np.array([[1], [0], [-1]]))
        tint = np.eye(3, 4) * gains + rng.normal(0, (0.03, 0.03, 0.03, 3), (3, 4))
        picture = cv2.transform(picture[top : top + _CROP, left : left + _CROP], tint)
        if rng.random() < 0.4:
            picture = _creased(picture, surfaces[maps.SURFACES.index(maps.TABLE)], rng)
        return picture, surfaces / np.float32(255), owners, *targets(parts, _CELLS)


def _creased(picture: Image, bare: Image, rng: np.random.Generator) -> Image:
    """Add folds to the bare table. Without them, the network takes any fold in a tablecloth for a sleeve."""
    across, down = rng.permutation([rng.integers(2, 8), rng.integers(3, 24)]).tolist()
    folds = clouds(rng, bare.shape, (across, down)) + 0.4 * clouds(rng, bare.shape, (40, 40))
    shading = cv2.resize(1 + np.float32(rng.uniform(0.02, 0.16) / 255) * folds * bare, (_CROP, _CROP))
    return cv2.multiply(picture, cv2.merge([shading] * 3), dtype=cv2.CV_8U)


def targets(parts: Vector, cells: int) -> tuple[Image, Image, Image, Image]:
    """The heat of each kind of part, where its absence matters, the geometry, and the geometry's weight."""
    heat = np.zeros((len(Part), cells, cells), np.float32)
    care = np.ones_like(heat)
    geometry = np.zeros((len(_IMPORTANCE), cells, cells), np.float32)
    weight = np.zeros_like(geometry)
    nearest = np.zeros((cells, cells), np.float32)
    for row in parts:
        part, (x, y) = Part(int(row[0])), row[2:4] / maps.STRIDE
        reach = 2 if part.is_index else 4
        rows, columns = (np.arange(max(int(at) - reach, 0), min(int(at) + reach + 1, cells)) for at in (y, x))
        if not len(rows) or not len(columns):
            continue
        window = np.s_[..., rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        right, below = (x - columns - 0.5)[None], (y - rows - 0.5)[:, None]
        near = np.exp(-(right**2 + below**2) / (2 * _SPREAD[part] ** 2))
        margin = 1 if part.is_index else 3
        if not row[1] or not margin <= min(x, y) <= max(x, y) < cells - margin:
            care[part][window] *= near < 0.05
            continue
        heat[part][window] = np.maximum(heat[part][window], np.minimum(near, 0.99))
        heat[part, int(y), int(x)] = 1
        own = (near > nearest[window]) & (near > 0.3)
        values = np.empty_like(geometry[window])
        values[:] = maps.encode(row[4:6], row[6:8])[:, None, None]
        values[0], values[1] = right, below
        importance = _IMPORTANCE.copy()
        importance[maps.AXIS if part.is_index else maps.HEADING] = 0
        np.copyto(geometry[window], values, where=own)
        np.copyto(weight[window], importance[:, None, None] * near / near[near > 0.3].sum(), where=own)
        np.copyto(nearest[window], near, where=own)
    return heat, care, geometry, weight
