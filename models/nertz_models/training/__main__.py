"""One command renders the examples, trains the three card networks and exports them. Run it again to resume."""

import multiprocessing
import os
from pathlib import Path
from typing import Annotated

import torch
import typer
from torch import Tensor, nn

from nertz_models.training.detector import DetectorNetwork, detector_loss
from nertz_models.training.export import export_checkpoint, export_onnx
from nertz_models.training.loop import DEVICE, train
from nertz_models.training.reader import ReaderNetwork, reader_loss
from nertz_models.training.shards import Recipe, Shards

PICTURES_A_SHARD = 100
_CROPS_A_PICTURE = {"face": 4, "index": 8}  # In a batch.
_EXAMPLES_TO_CALIBRATE = {"detector": ("pictures", 48), "face": ("face_crops", 400), "index": ("index_crops", 800)}


def untrained() -> nn.ModuleDict:
    return nn.ModuleDict({"detector": DetectorNetwork(), **{kind: ReaderNetwork(kind) for kind in _CROPS_A_PICTURE}})


def rebuild(
    run: Annotated[Path, typer.Option(help="Folder for progress and results.")] = Path("runs"),
    art: Annotated[Path | None, typer.Option(exists=True, help="Folder of art. Without it, all art is drawn.")] = None,
    fonts: Annotated[Path | None, typer.Option(help="Folder of upright fonts for drawn decks.")] = None,
    hold_out: Annotated[list[str] | None, typer.Option(help="A deck of the art to keep out of training.")] = None,
    shards: Annotated[int, typer.Option(min=1, help="Each has 100 pictures, and takes 65 MB of memory.")] = 80,
    seed: Annotated[int, typer.Option(help="Of the first shard. The others count on from it.")] = 0,
    batch: Annotated[int, typer.Option(min=4, help="Pictures in a step: a multiple of 4.")] = 8,
    minutes: Annotated[float, typer.Option(min=0.001)] = 90,
    learning_rate: float = 0.003,
    start_from: Annotated[Path | None, typer.Option(exists=True, help="Folder of checkpoints to go on from.")] = None,
    threads: Annotated[int, typer.Option(min=1, help="For training. The other cores render.")] = 1,
) -> None:
    """Train, on a GPU if there is one, and write each network's NAME.onnx and NAME.pt in the run folder."""
    run.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(threads)
    torch.backends.cudnn.benchmark = True
    networks = untrained()
    for name, network in networks.items() if start_from else ():
        network.load_state_dict(torch.load(f"{start_from}/{name}.pt"))
    networks.to(DEVICE, memory_format=torch.channels_last)

    with multiprocessing.get_context("spawn").Pool(max((os.cpu_count() or 1) - threads, 1)) as workers:
        recipe = Recipe(art, fonts, tuple(hold_out or ()), PICTURES_A_SHARD)
        examples = Shards(workers, recipe, range(seed, seed + shards))

        def losses() -> Tensor:
            readers = (reader_loss(networks[kind], examples, batch * n) for kind, n in _CROPS_A_PICTURE.items())
            return torch.stack([detector_loss(networks["detector"], examples, batch), *readers])

        train(networks, losses, minutes, learning_rate, run / "cards.progress")
    print(f"Trained on {len(examples):,} pictures.")
    for name, network in networks.cpu().items():
        export_checkpoint(network, run / f"{name}.pt")
    for name, (kind, size) in _EXAMPLES_TO_CALIBRATE.items():
        export_onnx(networks[name], run / f"{name}.onnx", examples.batch(size, kind)[0].cpu().numpy())


if __name__ == "__main__":
    typer.run(rebuild)
