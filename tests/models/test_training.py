"""The shipped networks, and the code that rebuilds them. Without the train extra, the second is skipped."""

import itertools
import os
import random
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from nertz_datasets.art import Art
from nertz_datasets.pictures import Studio
from nertz_models import maps
from nertz_models.detector import Detector, Find
from nertz_models.pose import Part, Pose
from nertz_models.reader import Reader
from nertz_models.runtime import WEIGHTS
from nertz_models.spotter import HEAD_STEPS, RATE, STEP

CHECKPOINTS = Path(__file__).parents[2] / "models" / "checkpoints"


@pytest.fixture
def training(monkeypatch):
    """The training command, with small shards, fixed seeds and a clock on which each step takes a minute."""
    if os.environ.get("NERTZCAM_TEST_TRAINING") != "required":
        pytest.importorskip("nertz_models.training.__main__", reason="needs the train extra", exc_type=ImportError)
    from nertz_models.training import __main__ as command

    clock = itertools.count(step=60)
    monkeypatch.setattr("nertz_models.training.loop.time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(command, "PICTURES_A_SHARD", 4)
    random.seed(0)
    command.torch.manual_seed(0)
    return command


def shapes(weights):
    return {name: value.shape for name, value in weights.items()}


def outputs(network, path, pixels):
    """The first output of a checkpoint and of the ONNX file beside it."""
    import torch
    from onnxruntime import InferenceSession

    network.load_state_dict(torch.load(path.with_suffix(".pt")))
    exact = network.eval()(torch.from_numpy(pixels))
    quantised = InferenceSession(path.with_suffix(".onnx")).run(None, {"pixels": pixels})
    return (exact[0] if isinstance(exact, tuple) else exact).detach().numpy(), quantised[0]


def test_the_networks_are_small():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.glob("*.onnx")) < 10_000_000


@pytest.mark.slow
def test_the_networks_learn_resume_and_are_exported_as_they_were_trained(training, tmp_path, capsys):
    for minutes in (9, 12):
        training.rebuild(tmp_path, shards=1, batch=4, minutes=minutes)
    reports = [line.split() for line in capsys.readouterr().out.splitlines() if " steps, loss " in line]
    assert [int(report[2]) for report in reports] == list(range(1, 13))
    losses = np.array([report[-3:] for report in reports], float)
    assert (losses[-3:].mean(0) < 0.85 * losses[:3].mean(0)).all()

    picture = Studio(Art(), np.random.default_rng(0)).shoot(320, 0.7).bgr
    for name, (width, height) in {"detector": (320, 320), "face": (64, 88), "index": (40, 44)}.items():
        exact, quantised = outputs(training.untrained()[name], tmp_path / name, picture[None, :height, :width].copy())
        assert abs(quantised - exact).mean() < 0.1 * exact.std()

    pose = Pose(np.array([40, 30]), np.array([44, 0]), np.array([0, 60]))
    assert Detector(tmp_path).detect(picture, 44).surfaces.shape == (80, 80, 3)
    assert Reader(tmp_path).read(picture, [Find(Part.INDEX, pose, 1)])[0].log_chances.shape == (52,)


def test_the_shipped_checkpoints_fit_their_networks(training):
    for name, network in training.untrained().items():
        assert shapes(training.torch.load(CHECKPOINTS / f"{name}.pt")) == shapes(network.state_dict())


@pytest.mark.parametrize("part", list(Part))
def test_a_pose_is_decoded_as_it_is_taught(training, part):
    from nertz_models.training.detector import encoded

    poses = np.random.default_rng(0).uniform((-3, 30, -0.5, 0.6), (3, 64, 0.5, 1.4), (60, 4))
    for angle, width, shear, squash in poses:
        down = np.array([-np.sin(angle), np.cos(angle)]) * 1.45 * width * squash
        across = np.array([np.cos(angle), np.sin(angle)]) * width + shear * down
        geometry = encoded(training.torch.tensor(across), training.torch.tensor(down))
        pose = maps.decode(part, (5, 9), np.array([0, 0, *geometry]))
        # Only an index tells one end of a card from the other.
        pose = pose if part.is_index or pose.down @ down > 0 else pose.turned()
        assert [*pose.across, *pose.down, *pose.point(*part.anchor)] == pytest.approx(
            [*across, *down, 22, 38], abs=1e-3
        )


def test_a_head_learns_to_speak_up_just_after_its_own_word(training):
    from nertz_models.training.word.networks import FEATURES, Head, loss

    torch, head = training.torch, Head(2)
    seconds = torch.arange(80) * STEP / RATE
    ages = torch.stack([seconds - 1.6, seconds - 2, seconds + 9, seconds + 8]).view(1, 2, 2, -1)
    sound = torch.zeros(1, FEATURES, 80)
    sound[:, :40, 40:50] = 2
    optimiser = torch.optim.Adam(head.parameters(), 0.01)
    for _ in range(80):
        optimiser.zero_grad()
        loss(head(sound + 0.3 * torch.randn(4, FEATURES, 80)), ages.expand(4, -1, -1, -1)).backward()
        optimiser.step()
    (odds, age), (other_odds, _) = (head.for_word(word).eval()(sound)[0] for word in (0, 1))
    heard = seconds[HEAD_STEPS - 1 :][odds.argmax()]
    assert odds.max() > 0 > other_odds.max()
    assert 2 <= heard < 2.3
    assert abs(heard - age[odds.argmax()] - 1.6) < 0.2
