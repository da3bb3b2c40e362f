"""One command records the voices, mixes the scenes, trains the head and exports. Run it again to resume."""

from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from torch import Tensor

from nertz_models.spotter import FRAME, FRONT_STEPS, HOP, RATE, STEP, spectra
from nertz_models.training.export import trace
from nertz_models.training.loop import train
from nertz_models.training.word.networks import FEATURES, Front, Head, loss
from nertz_models.training.word.scenes import scene
from nertz_models.training.word.voices import NEAR_WORDS, record_all

_BATCH, _CROP = 24, 120


def rebuild(
    embedding: Annotated[Path, typer.Option(help="Folder with embedding_model.onnx and melspectrogram.onnx.")],
    kokoro: Annotated[Path, typer.Option(help="Folder with model.onnx, tokenizer.json and voices/.")],
    talk: Annotated[Path, typer.Option(help="Folder of real speech, in mono, that has none of the words.")],
    dictionary: Annotated[Path, typer.Option(help="A list of English words.")] = Path("/usr/share/dict/words"),
    run: Annotated[Path, typer.Option(help="Folder for examples, progress and results.")] = Path("runs"),
    clips: Annotated[int, typer.Option(min=2, help="How often each synthesiser says each word.")] = 150,
    scenes: Annotated[int, typer.Option(min=1, help="How many scenes of 30 s to train on.")] = 1900,
    minutes: Annotated[float, typer.Option(min=0.001)] = 3,
) -> None:
    """Train the spotter, and write speech.onnx, and WORD.onnx for each word, in the run folder."""
    torch.set_num_threads(1)
    front, head = Front(embedding), Head(len(NEAR_WORDS))
    record_all(run / "clips", kokoro, clips, dictionary)
    features, ages = _examples(run, front, sorted(talk.iterdir()), scenes)
    front.spread, front.mean = torch.std_mean(features[..., ::20].float(), (0, 2))
    features.sub_(front.mean[:, None].half()).div_(front.spread.add_(0.01)[:, None].half())
    noise = 0.6 * torch.randn(10 * _BATCH, FEATURES, _CROP)

    def batch_loss() -> Tensor:
        chosen = torch.randint(scenes, (_BATCH,))
        start = np.random.randint(features.shape[2] - _CROP)
        crops = features[chosen, :, start : start + _CROP].float()
        # Noise, and a trace of another scene, keep the head from learning the few synthetic voices by heart.
        mixed = crops.lerp(crops.roll(1, 0), 0.35 * torch.rand(_BATCH, 1, 1))
        noisy = mixed + noise[torch.randint(len(noise), (_BATCH,))]
        return loss(head(noisy), ages[chosen, ..., start : start + _CROP])

    train(head, batch_loss, minutes, 0.005, run / "word.progress")
    trace(front, torch.ones(100, 257), run / "speech.onnx", {"input": {0: "time"}})
    for n, word in enumerate(NEAR_WORDS):
        trace(head.for_word(n), torch.ones(1, FEATURES, 100), run / f"{word}.onnx", {"input": {2: "time"}})


def _examples(run: Path, front: Front, talk: list[Path], count: int) -> list[Tensor]:
    """Each scene's features, and the ages that `loss` takes."""
    clips = {word: sorted((run / "clips" / word).rglob("*.wav")) for word in (*NEAR_WORDS, "others", "any")}
    paths = [run / f"scene-{n}.pt" for n in range(count)]
    for n, path in enumerate(paths):
        if not path.exists():
            samples, said = scene(clips, talk, np.random.default_rng(n))
            features = front(torch.from_numpy(spectra(samples))).T
            now = (torch.arange(features.shape[1]) + FRONT_STEPS) * STEP + FRAME - HOP
            ages = []
            for word in NEAR_WORDS:
                spans = torch.tensor([(-RATE, -RATE), *((one.start, one.end) for one in said if one.word == word)])
                ages.append((now - spans[(now - spans[:, 1:]).abs().argmin(0)].T) / RATE)
            torch.save((features.half(), torch.stack(ages)), path)
    return [torch.stack(part) for part in zip(*map(torch.load, paths), strict=True)]


if __name__ == "__main__":
    typer.run(rebuild)
