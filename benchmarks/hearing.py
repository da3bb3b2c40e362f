"""Count the words that the spotter hears in folders of real recordings, each of them on its own."""

import time
from pathlib import Path
from typing import Annotated

import av
import numpy as np
import typer

from nertz_models.runtime import WEIGHTS
from nertz_models.spotter import RATE, Spotter
from nertz_vision.hearing import LearnedCalls, Listener
from nertz_vision.media import Loudness, LoudnessMeter
from nertz_vision.sightings import LIKELY_WORD, Word

UNLEARNED = LearnedCalls(Path("no such file"))


def samples_of(path: Path) -> np.ndarray:
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(str(path)) as file:
        blocks = [block for frame in (*file.decode(audio=0), None) for block in resampler.resample(frame)]
    return np.concatenate([block.to_ndarray()[0] for block in blocks])


def words_in(samples: np.ndarray, head: Path) -> int:
    """A recording may be cut off at the word's end, so silence is added."""
    heard = Listener(UNLEARNED, Spotter(head)).hear(Loudness(0, 0, np.pad(samples, (0, RATE // 2)), RATE))
    return sum(isinstance(one, Word) and one.chance >= LIKELY_WORD for one in heard)


def share_of_a_core(seconds: int = 30) -> float:
    noise = np.random.default_rng(0).normal(0, 0.05, (48_000 * seconds, 1)).astype(np.float32)
    windows, listener, began = LoudnessMeter().add(0, noise, 48_000), Listener(UNLEARNED), time.process_time()
    for window in windows:
        listener.hear(window)
    return (time.process_time() - began) / seconds


def measure(
    folders: list[Path], head: Annotated[Path, typer.Option(help="A stand-in word's head.")] = WEIGHTS / "word.onnx"
) -> None:
    for folder in folders:
        counts, hours = [], 0.0
        for samples in map(samples_of, sorted(folder.iterdir())):
            counts.append(words_in(samples, head))
            hours += len(samples) / RATE / 3600
        print(f"{folder}: in {np.count_nonzero(counts)} of {len(counts)} files; {sum(counts)} in {hours:.2f} hours")
    print(f"Live, it takes {share_of_a_core():.1%} of a core.")


if __name__ == "__main__":
    typer.run(measure)
