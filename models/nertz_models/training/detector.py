"""The detector: an Ultralytics network, its augmentation, its targets and its loss."""

import math
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from ultralytics.nn.tasks import BaseModel, parse_model, yaml_model_load

from nertz_datasets.pictures.studio import BARE, PERSON
from nertz_models import maps
from nertz_models.pose import CARD_ASPECT, Part
from nertz_models.training.augmentation import normal, pixel_centres, recoloured, sampled, turning, uniform
from nertz_models.training.examples import SIDE
from nertz_models.training.loop import DEVICE, half_precision
from nertz_models.training.shards import Shards

PIXEL_ZERO = 128
PIXEL_SCALE = 1 / 64

_CROP = 192
_CELLS = _CROP // maps.STRIDE
_REACH = 4  # In cells, of a part's heat.
# Of each GEOMETRY value, for a whole card and for an index.
_IMPORTANCE = torch.tensor([[0.5, 0.5, 0, 0, 1.5, 1.5, 3, 3, 3], [0.5, 0.5, 1.5, 1.5, 0, 0, 3, 3, 3]], device=DEVICE)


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


def detector_loss(network: nn.Module, shards: Shards, size: int) -> Tensor:
    """The loss on a fresh batch of pictures, each turned, stretched, cropped and tinted."""
    pictures, uppermost, middles, parts = shards.batch(size, "pictures", "uppermost", "middles", "parts")
    to_crop, to_picture = _any_warps(size)
    shift = (uniform(size, 1, 1, 2) - 0.5) * (SIDE - _CROP)
    places = pixel_centres(_CROP, _CROP) @ to_picture[:, None] + shift
    inside = places.abs().amax(-1) < SIDE / 2
    shown = sampled(uppermost[..., None], places, "nearest")[..., 0]
    pictures = _tinted(_creased(sampled(pictures, places, "bicubic"), shown == BARE))
    with half_precision():
        found = network(pictures)

    known = inside[:, None, maps.STRIDE // 2 :: maps.STRIDE, maps.STRIDE // 2 :: maps.STRIDE]
    middles, anchors = ((at - SIDE / 2 - shift[:, 0]) @ to_crop for at in (middles, parts[..., 2:4]))
    clear = (parts[..., 1] > 0) & ((parts[..., 2:4] - SIDE / 2).abs().amax(-1) < SIDE / 2 - maps.STRIDE)
    geometry = encoded(parts[..., 4:6] @ to_crop, parts[..., 6:8] @ to_crop)
    of_parts = _parts_loss(found, known, parts[..., 0].long(), clear, (anchors + _CROP / 2) / maps.STRIDE, geometry)
    return of_parts + _surfaces_loss(found, known, shown, middles)


def _any_warps(size: int) -> tuple[Tensor, Tensor]:
    """Matrices to a crop, and back. Some stretch one way, as the second look at a fan does."""
    stretch = (0.08 * normal(size, 1) + 0.4 * uniform(size, 2) * (uniform(size, 2) < 0.15)).exp()
    before, after = (turning(uniform(size) * math.tau) for _ in range(2))
    return before * stretch[:, None] @ after, after.mT / stretch[:, None] @ before.mT


def _creased(pictures: Tensor, bare: Tensor) -> Tensor:
    """Add folds to the bare table. Without them, the network takes any fold in a tablecloth for a sleeve."""
    size = len(pictures)
    places = pixel_centres(_CROP, _CROP) @ turning(uniform(size) * math.tau)[:, None]
    folds = sampled(normal(size, 32, 32, 1), places * uniform(size, 1, 1, 2) ** 2 / 8, "bicubic")
    depth = 0.16 * uniform(size, 1, 1, 1) * (uniform(size, 1, 1, 1) < 0.4)
    return pictures * (1 + depth * folds * bare[..., None])


def _tinted(pictures: Tensor) -> Tensor:
    size = len(pictures)
    warmth = 0.12 * normal(size, 1) * torch.arange(-1, 2, device=DEVICE)
    grain = normal(*pictures.shape) * 5 * uniform(size, 1, 1, 1) ** 3
    return recoloured(pictures + grain + 4 * normal(size, 1, 1, 3), (0.12 * normal(size, 1) + warmth).exp(), 0.035)


def encoded(across: Tensor, down: Tensor) -> Tensor:
    """The GEOMETRY values after the offset, as `maps.decode` reads them."""
    height = down.norm(dim=-1)
    (x, y), (cos, sin) = (across / height[..., None]).unbind(-1), (down / height[..., None]).unbind(-1)
    width = (x * sin - y * cos).clamp(min=0.01)
    shape = (height / maps.CARD_WIDTH / CARD_ASPECT).log(), (width * CARD_ASPECT).log(), x * cos + y * sin
    return torch.stack([cos, sin, cos**2 - sin**2, 2 * sin * cos, *shape], -1)


def _parts_loss(found: Tensor, known: Tensor, kinds: Tensor, clear: Tensor, at: Tensor, geometry: Tensor) -> Tensor:
    """A focal loss on the heat of each kind of part, and the error of the geometry in the cells around each part.

    The parts are shaped (batch, part), and lie `at` so many cells. A kind below zero is padding.
    """
    is_index = kinds >= Part.INDEX
    clear = clear & ((at - _CELLS / 2).abs().amax(-1) < _CELLS / 2 - torch.where(is_index, 1, 3))
    window = pixel_centres(2 * _REACH + 1, 2 * _REACH + 1).view(-1, 2)
    cells = at.floor()[:, :, None] + window
    offsets = at[:, :, None] - cells - 0.5
    near = (-offsets.square().sum(-1) / (2 * torch.where(is_index, 0.75, 1.5)[..., None] ** 2)).exp()
    near = near * ((cells >= 0) & (cells < _CELLS)).all(-1) * (kinds >= 0)[..., None]
    column, row = cells.long().clamp(0, _CELLS - 1).unbind(-1)
    spots = (row * _CELLS + column).flatten(1)
    layered = (kinds.clamp(min=0)[..., None] * _CELLS**2 + row * _CELLS + column).flatten(1)
    logits = found[:, maps.PARTS]

    def highest(values: Tensor) -> Tensor:
        empty = torch.zeros(len(found), logits[0].numel(), device=DEVICE)
        return empty.scatter_reduce(1, layered, values.flatten(1), "amax").view(logits.shape)

    heat = highest(torch.where((window == 0).all(-1), 1, near.clamp(max=0.99)) * clear[..., None])
    matters = (highest(near * ~clear[..., None]) < 0.05) & known
    chance = logits.sigmoid()
    missed = -functional.logsigmoid(logits) * (1 - chance) ** 2
    invented = -functional.logsigmoid(-logits) * chance**2 * (1 - heat) ** 4 * matters

    near = near * (near > 0.3) * clear[..., None]
    is_nearest = near >= highest(near).amax(1).flatten(1).gather(1, spots).view_as(near)
    weights = near * is_nearest / near.sum(-1, keepdim=True).clamp(min=0.01)
    given = found[:, maps.GEOMETRY].flatten(2).mT.gather(1, spots[..., None].expand(-1, -1, _IMPORTANCE.shape[1]))
    wanted = torch.cat([offsets, geometry[:, :, None].expand(-1, -1, len(window), -1)], -1)
    misplaced = (given.view_as(wanted) - wanted).abs() * weights[..., None] * _IMPORTANCE[is_index.long()][:, :, None]
    return (torch.where(heat == 1, missed, invented).sum() + misplaced.sum()) / clear.sum().clamp(min=20)


def _surfaces_loss(found: Tensor, known: Tensor, shown: Tensor, middles: Tensor) -> Tensor:
    """`shown` is a picture's `uppermost`, and `middles` are those of its cards, from the middle of the crop."""
    surfaces = functional.avg_pool2d(torch.stack([shown == PERSON, shown >= 0, shown == BARE], 1).float(), maps.STRIDE)
    logits = torch.stack([found[:, layer] for layer in maps.SURFACES], 1)
    mistaken = functional.binary_cross_entropy_with_logits(logits, surfaces, known.float())
    owners = shown[:, maps.STRIDE // 2 :: maps.STRIDE, maps.STRIDE // 2 :: maps.STRIDE].long()
    owned = (owners >= 0) & known[:, 0]
    ways = middles[torch.arange(len(found), device=DEVICE)[:, None, None], owners.clamp(min=0)]
    ways = (ways - pixel_centres(_CELLS, _CELLS) * maps.STRIDE) / maps.CARD_WIDTH
    misowned = (found[:, maps.OWNER].permute(0, 2, 3, 1) - ways).abs().mean(-1) * owned
    return 5 * mistaken + 3 * misowned.sum() / owned.sum().clamp(min=500)
