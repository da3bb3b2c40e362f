"""The readers, one for whole faces and one for indices: their network, their augmentation and their loss."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from nertz_models.pose import FACE_WINDOW, INDEX_WINDOW
from nertz_models.training.augmentation import normal, pixel_centres, recoloured, sampled, turning, uniform
from nertz_models.training.examples import NOT_A_CARD
from nertz_models.training.loop import half_precision
from nertz_models.training.shards import Shards

_EMBEDDING = 128
# Channels and stride of each convolution.
_LAYERS = {
    "face": ((32, 2), (48, 2), (48, 1), (96, 2), (96, 1), (128, 2)),
    "index": ((16, 1), (32, 2), (32, 1), (64, 2), (64, 1), (96, 2)),
}


class ReaderNetwork(nn.Module):
    """BGR crops in; logits of 13 ranks and "no card" and of 4 suits, and an embedding, out."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind
        width, height = (FACE_WINDOW if kind == "face" else INDEX_WINDOW).size
        layers: list[nn.Module] = []
        before = 3
        for channels, stride in _LAYERS[kind]:
            convolution = nn.Conv2d(before, channels, 3, stride, 1, bias=False)
            layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU(inplace=True)]
            before, width, height = channels, math.ceil(width / stride), math.ceil(height / stride)
        summary = nn.Linear(before * width * height, _EMBEDDING, bias=False)
        self.body = nn.Sequential(*layers, nn.Flatten(), summary, nn.BatchNorm1d(_EMBEDDING), nn.ReLU())
        self.rank = nn.Linear(_EMBEDDING, 14)
        self.suit = nn.Linear(_EMBEDDING, 4)

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        pixels = crops.float()
        # Each crop is its own white balance and exposure.
        pixels = pixels / (pixels.mean((1, 2), keepdim=True) + 1) - 1
        pixels = pixels / (pixels.square().mean((1, 2, 3), keepdim=True).sqrt() + 0.02)
        embedding = self.body(pixels.permute(0, 3, 1, 2))
        return self.rank(embedding).float(), self.suit(embedding).float(), embedding.float()


def reader_loss(network: ReaderNetwork, shards: Shards, size: int) -> Tensor:
    """The loss on a fresh batch of crops, each nudged and tinted. A face is seen from either end."""
    crops, labels = shards.batch(size, f"{network.kind}_crops", f"{network.kind}_labels")
    turns = 0.026 * normal(size) + math.pi * (uniform(size) < 0.5) * (network.kind == "face")
    warps = turning(turns) * (1 + 0.025 * normal(size, 1, 1)) + 0.012 * normal(size, 2, 2)
    places = pixel_centres(*crops.shape[1:3]) @ warps[:, None] + 0.8 * normal(size, 1, 1, 2)
    crops = sampled(crops, places, "bicubic") + normal(*crops.shape) * 5 * uniform(size, 1, 1, 1) ** 3
    crops = recoloured(crops, 0.95 + 0.04 * normal(size, 3), 0.045)
    with half_precision():
        rank, suit, _ = network(crops)
    labels = labels.long()
    real = labels != NOT_A_CARD
    rank_loss = functional.cross_entropy(rank, torch.where(real, labels % 13, 13), label_smoothing=0.005)
    return rank_loss + functional.cross_entropy(suit, torch.where(real, labels // 13, -100), label_smoothing=0.003)
