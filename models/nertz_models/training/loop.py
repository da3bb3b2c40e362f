"""The training loop that all the networks share."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import torch
from torch import Tensor, nn

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

_CHECKPOINT_SECONDS = 60
_WARM_UP = 0.02


def half_precision() -> AbstractContextManager[None]:
    """Without the hardware for it, bfloat16 is emulated and far slower than float32."""
    is_quick = DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=is_quick)


def train(network: nn.Module, batch_loss: Callable[[], Tensor], minutes: float, rate: float, checkpoint: Path) -> None:
    """Train in place, going on from `checkpoint` if an earlier run left one. There may be several losses.

    A run is measured in minutes of work, so that it takes as long as was planned on any machine.
    """
    kernels = [weights for weights in network.parameters() if weights.ndim > 1]
    others = [weights for weights in network.parameters() if weights.ndim <= 1]
    groups = [{"params": kernels}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.04, fused=True)
    seconds, steps = 0.0, 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        seconds, steps = saved["seconds"], saved["steps"]
    network.train()
    while seconds < minutes * 60:
        until = min(seconds + _CHECKPOINT_SECONDS, minutes * 60)
        losses = []
        while seconds < until:
            started, done = time.monotonic(), seconds / 60 / minutes
            for group in optimiser.param_groups:
                group["lr"] = rate * max(0.005, min(done / _WARM_UP, 1, (1 - done) / 0.7))
            losses.append(_step(network, batch_loss, optimiser))
            seconds += time.monotonic() - started
        steps += len(losses)
        state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
        torch.save({**state, "seconds": seconds, "steps": steps}, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        means = " ".join(f"{loss:.4f}" for loss in torch.stack(losses).view(len(losses), -1).mean(0))
        print(f"{seconds / 60:5.1f} min, {steps} steps, loss {means}", flush=True)
    network.eval()


def _step(network: nn.Module, batch_loss: Callable[[], Tensor], optimiser: torch.optim.Optimizer) -> Tensor:
    loss = batch_loss()
    optimiser.zero_grad()
    torch.autograd.backward(loss.sum())
    nn.utils.clip_grad_norm_(network.parameters(), 5)
    optimiser.step()
    return loss.detach()
