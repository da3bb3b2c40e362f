"""Random changes to a whole batch at once, so that a GPU need not wait for the CPU."""

import torch
from torch import Tensor
from torch.nn import functional

from nertz_models.training.loop import DEVICE


def normal(*shape: int) -> Tensor:
    return torch.randn(shape, device=DEVICE)


def uniform(*shape: int) -> Tensor:
    return torch.rand(shape, device=DEVICE)


def turning(angles: Tensor) -> Tensor:
    """For each angle, the matrix that turns a row vector."""
    cos, sin = angles.cos(), angles.sin()
    return torch.stack([cos, sin, -sin, cos], 1).view(-1, 2, 2)


def pixel_centres(height: int, width: int) -> Tensor:
    """Shaped (height, width, 2), as x and y from the picture's middle."""
    x, y = (torch.arange(side, device=DEVICE) + (1 - side) / 2 for side in (width, height))
    return torch.stack(torch.meshgrid(x, y, indexing="xy"), -1)


def sampled(pictures: Tensor, places: Tensor, mode: str) -> Tensor:
    """The pictures' values at `places`, which are measured from the middle. Channels come last, in and out."""
    grid = torch.stack([places[..., 0] * 2 / pictures.shape[2], places[..., 1] * 2 / pictures.shape[1]], -1)
    planes = functional.grid_sample(pictures.permute(0, 3, 1, 2).float(), grid, mode, "border", align_corners=False)
    return planes.permute(0, 2, 3, 1)


def recoloured(pictures: Tensor, gains: Tensor, mixing: float) -> Tensor:
    """Each channel is scaled by its gain, and takes a little of the others."""
    colours = torch.diag_embed(gains) + mixing * normal(len(pictures), 3, 3)
    return torch.einsum("nyxi,nio->nyxo", pictures, colours).clamp(0, 255)
