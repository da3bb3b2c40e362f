"""One command renders the examples, trains a network and exports it. Run it again to resume."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import cv2
import torch
import typer

from nertz_datasets.art import Art
from nertz_models.training.detector import DetectorLoss, DetectorNetwork
from nertz_models.training.examples import render_shards, samples
from nertz_models.training.export import export_checkpoint, export_onnx
from nertz_models.training.loop import Schedule, train
from nertz_models.training.reader import ReaderLoss, ReaderNetwork
from nertz_models.training.real import cut_real_shard


class Network(StrEnum):
    DETECTOR = "detector"
    FACE = "face"
    INDEX = "index"


def rebuild(
    name: Network,
    run: Annotated[Path, typer.Option(help="Folder for examples, progress and results.")] = Path("runs"),
    art: Annotated[Path | None, typer.Option(help="Folder of art. Without it, all art is drawn.")] = None,
    fonts: Annotated[Path | None, typer.Option(help="Folder of upright fonts for drawn decks.")] = None,
    hold_out: Annotated[list[str] | None, typer.Option(help="A deck of the art to keep out of training.")] = None,
    shards: Annotated[int, typer.Option(min=1, help="How many shards of 500 pictures to train on.")] = 24,
    minutes: Annotated[float, typer.Option(min=0.001)] = 60,
    learning_rate: float = 0.003,
    start_from: Annotated[Path | None, typer.Option(exists=True, help="A checkpoint to train on from.")] = None,
    threads: Annotated[int, typer.Option(min=1)] = 1,
) -> None:
    """Train a network, and write NAME.onnx and NAME.pt in the run folder."""
    torch.set_num_threads(threads)
    cv2.setNumThreads(1)
    examples = run / "examples"
    library = Art(art, without=hold_out or (), fonts=fonts)
    render_shards(examples, library, range(shards), packed=False)
    if name is not Network.DETECTOR:
        render_shards(examples, library, range(shards), packed=True)
        if art:
            cut_real_shard(examples, art / "real")
    network = DetectorNetwork() if name is Network.DETECTOR else ReaderNetwork(name)
    if start_from:
        network.load_state_dict(torch.load(start_from))
    for weights in network.parameters():
        if weights.ndim == 4:
            weights.data = weights.data.contiguous(memory_format=torch.channels_last)
    batch_loss = DetectorLoss(network, examples) if name is Network.DETECTOR else ReaderLoss(network, examples, name)
    train(network, batch_loss, Schedule(minutes, learning_rate), run / f"{name}.progress")
    export_checkpoint(network, run / f"{name}.pt")
    export_onnx(
        network, run / f"{name}.onnx", samples(examples, "pictures" if name is Network.DETECTOR else f"{name}_crops")
    )


if __name__ == "__main__":
    typer.run(rebuild)
