"""The readers, one for whole faces and one for indices: their network, their augmentation and their loss."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from nertz_models.pose import FACE_WINDOW, INDEX_WINDOW, Image
from nertz_models.training.examples import NOT_A_CARD, load_shards

_BATCH = 64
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
        self.size = width, height = (FACE_WINDOW if kind == "face" else INDEX_WINDOW).size
        layers: list[nn.Module] = []
        before = 3
        for channels, stride in _LAYERS[kind]:
            layers += [
                nn.Conv2d(before, channels, 3, stride, 1, bias=False),
                nn.BatchNorm2d(channels),
                nn.ReLU(inplace=True),
            ]
            before = channels
            width = -(-width // stride)
            height = -(-height // stride)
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


class ReaderLoss:
    """Each call gives the loss on a fresh batch of augmented crops."""

    def __init__(self, network: nn.Module, shards: Path, kind: str) -> None:
        self._network = network
        self._rng = np.random.default_rng()
        self._either_end = kind == "face"
        self._crops = load_shards(shards, f"{kind}_crops")
        self._labels = load_shards(shards, f"{kind}_labels")

    def __call__(self) -> Tensor:
        chosen = self._rng.integers(len(self._crops), size=_BATCH)
        labels = torch.from_numpy(self._labels[chosen]).long()
        rank, suit, _ = self._network(torch.from_numpy(np.stack([self._augmented(self._crops[n]) for n in chosen])))
        real = labels != NOT_A_CARD
        rank_loss = functional.cross_entropy(rank, torch.where(real, labels % 13, 13), label_smoothing=0.005)
        return rank_loss + functional.cross_entropy(suit, torch.where(real, labels // 13, -100), label_smoothing=0.003)

    def _augmented(self, crop: Image) -> Image:
        rng, (height, width) = self._rng, crop.shape[:2]
        turn = rng.normal(0, 1.5) + 180 * (self._either_end and rng.random() < 0.5)
        warp = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), turn, 1 + rng.normal(0, 0.025))
        warp[:, 2] = warp[:, 2] + rng.normal(0, 0.7, 2)
        crop = cv2.warpAffine(crop, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return cv2.transform(crop, np.eye(3) * 0.9 + rng.normal(0.02, 0.04, (3, 3)))
