"""The spotter's two networks, and the head's loss."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from nertz_models.spotter import EMBEDDING, HEAD_STEPS

FEATURES = EMBEDDING + 192 + 8

_POOLS = {2: (2, 2), 6: (1, 2), 10: (2, 2), 14: (1, 2)}  # By the convolution that each follows.
_INNER = 14
_WIDTH = 64
_CAUTION = 0.8  # In log odds. The word is far rarer at a table than in training.


class Front(nn.Module):
    """Google's speech embedding, frozen, at twice its usual rate.

    An inner layer, which keeps more of each sound, is given out too. So is the power in each kilohertz, since the
    embedding hears nothing above 3.8 kHz, where most of an s lies.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.mel = _constants(folder / "melspectrogram.onnx", "MatMul")[0][0]
        self.layers = _constants(folder / "embedding_model.onnx", "Conv")
        self.mean, self.spread = torch.zeros(FEATURES), torch.ones(FEATURES)

    def forward(self, spectra: Tensor) -> Tensor:
        """From (hops, 257) to (steps, features). The embedding was trained on 16-bit samples."""
        x = torch.log10((spectra @ self.mel) * 2.0**30 + 0.01)[None, None] + 2
        for n, (kernel, *bias) in enumerate(self.layers[:-1]):
            x = functional.conv2d(x, kernel, *bias, padding=(0, kernel.shape[3] // 2))
            x = functional.leaky_relu(x, 0.2).clamp(min=-0.4)
            x = functional.max_pool2d(x, _POOLS[n]) if n in _POOLS else x
            if n == _INNER:
                inner = x[0, :, 9:].transpose(0, 1).flatten(1)
        embedding = functional.conv2d(functional.max_pool2d(x, 2, 1), *self.layers[-1], dilation=(2, 1))
        bands = torch.log10(functional.avg_pool2d(spectra[None, None, 72:], (4, 32))[0, 0] + 1e-7)
        return (torch.cat([embedding[0, :, :, 0].T, inner, bands], 1) - self.mean) / self.spread


def _constants(path: Path, operation: str) -> list[list[Tensor]]:
    graph = onnx.load(path).graph
    known = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    return [[known[name] for name in node.input[1:]] for node in graph.node if node.op_type == operation]


class Head(nn.Sequential):
    """From (batch, features, steps) to two rows a word: the log odds that it has just ended, and its age in seconds."""

    def __init__(self, words: int) -> None:
        super().__init__(nn.Dropout1d(0.25))
        for n, dilation in enumerate((1, 1, 2, 2, 3)):
            self.append(nn.Conv1d(_WIDTH if n else FEATURES, _WIDTH, 3 if n else 1, dilation=dilation, bias=False))
            self.extend([nn.BatchNorm1d(_WIDTH), nn.ReLU(), nn.Dropout1d(0.05)])
        self.append(nn.Conv1d(_WIDTH, 2 * words, 1))
        nn.init.constant_(self[-1].bias[::2], -4)

    def for_word(self, number: int) -> nn.Module:
        *shared, last = self
        rows = nn.Conv1d(_WIDTH, 2, 1)
        rows.load_state_dict({name: value[2 * number :][:2] for name, value in last.state_dict().items()})
        rows.bias.data[0] -= _CAUTION
        return nn.Sequential(*shared, rows)


def loss(outputs: Tensor, ages: Tensor) -> Tensor:
    """`ages` is (batch, words, 2, steps): the seconds since the nearest saying of each word began, and ended."""
    odds, age = outputs.unflatten(1, (-1, 2)).unbind(2)
    began, ended = ages[..., HEAD_STEPS - 1 :].unbind(2)
    is_due, is_near = (ended > 0) & (ended < 0.2), (ended > -0.15) & (ended < 0.45)
    errors = functional.binary_cross_entropy_with_logits(odds, is_due.float(), reduction="none")
    return (errors[is_due | ~is_near].sum() + 0.3 * (age - began)[is_near].abs().sum()) / len(odds)
