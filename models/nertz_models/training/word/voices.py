"""Synthetic speakers. No recording of "Nertz" exists, so these say it, and the words that it must not be taken for."""

import json
import re
import subprocess
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
from scipy.signal import resample_poly

from nertz_models.pose import Vector
from nertz_models.spotter import RATE

Speaker = Callable[[str, np.random.Generator], Vector]

NEAR_WORDS = {
    "nerts": "hurts next shirts nerds nuts nurse nets notes nights needs works first words turns nerve starts dirt "
    "merge church worse nice no hearts darts minutes mercy learns not yes oh argh wait stuck ace mine moves that's",
    "jarvis": "service harvest travis jars nervous garbage justice jargon office davis carves artist",
    "nine": "mine nice none line night noon fine name time known dine nah",
}
"""The first word is the one that ships. The others are stand-ins for it, which real people have recorded."""

_ACCENTS = ("en-us", "en-us", "en-us-nyc", "en-gb", "en-gb-x-rp", "en-gb-scotland", "en-029")
_VARIANTS = [*(f"m{n}" for n in range(1, 8)), *(f"f{n}" for n in range(1, 6)), "klatt", "klatt2", "klatt3"]
_KOKORO_RATE = 24_000


def load(file: Path | BytesIO) -> Vector:
    samples, rate = soundfile.read(file, dtype="float32")
    return resample_poly(samples, RATE, rate)


def record_all(folder: Path, kokoro: Path, clips: int, dictionary: Path) -> None:
    """A folder for each word, one for near misses and one for any short words. A speaker says a word `clips` times."""
    words = dictionary.read_text().split()
    short = [word for word in words if re.fullmatch("[a-z]{2,6}", word) and not word.startswith(tuple(NEAR_WORDS))]
    np.random.default_rng(0).shuffle(short)
    others = " ".join(NEAR_WORDS.values()).split()
    speakers: dict[str, Speaker] = {"espeak": espeak, "flite": flite, "kokoro": Kokoro(kokoro)}
    for name, speaker in speakers.items():
        for word in NEAR_WORDS:
            _record(folder / word / name, speaker, [word], clips)
        _record(folder / "others" / name, speaker, others, clips * 3 // 2)
        _record(folder / "any" / name, speaker, short, clips * (1 if name == "kokoro" else 6))  # Kokoro is slow.


def _record(folder: Path, speaker: Speaker, texts: Sequence[str], count: int) -> None:
    """Fill a folder with `count` clips, each cut to its speech. Those that it holds already are kept."""
    folder.mkdir(parents=True, exist_ok=True)
    for n in range(count):
        if not (path := folder / f"{n}.wav").exists():
            rng = np.random.default_rng([n, *folder.name.encode()])
            samples = speaker(texts[n % len(texts)] + rng.choice(["!", "!", ".", "?", ","]), rng)
            power = np.convolve(samples**2, np.ones(RATE // 100), "same")
            loud = np.flatnonzero(power > power.max() / 3000)
            soundfile.write(path, samples[loud[0] : loud[-1]] / abs(samples).max(), RATE)


def espeak(text: str, rng: np.random.Generator) -> Vector:
    voice = f"{rng.choice(_ACCENTS)}+{rng.choice(_VARIANTS)}"
    manner = f"-s{rng.integers(100, 200)}", f"-p{rng.integers(25, 90)}"
    return load(BytesIO(_run("espeak-ng", "--stdout", "-v", voice, *manner, text)))


def flite(text: str, rng: np.random.Generator) -> Vector:
    voice, stretch = rng.choice(["awb", "rms", "slt", "kal16"]), f"duration_stretch={rng.uniform(0.8, 1.4)}"
    return load(BytesIO(_run("flite", "-voice", voice, "--setf", stretch, "-t", text, "-o", "/dev/stdout")))


class Kokoro:
    """Each clip has a new voice, blended from two of those in `folder`, of which one speaks English."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options)
        self._tokens = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        self._english, self._all = (
            np.stack([np.fromfile(file, np.float32).reshape(-1, 256) for file in sorted(folder.glob(pattern))])
            for pattern in ("voices/[ab]*.bin", "voices/*.bin")
        )

    def __call__(self, text: str, rng: np.random.Generator) -> Vector:
        sounds = _run("espeak-ng", "-q", "--ipa", "-v", "en-us", text).decode().strip() + text[-1]
        if rng.random() < 0.6:  # eSpeak leaves out the American r of this vowel.
            sounds = sounds.replace("\u025c\u02d0", "\u025c\u0279")
        tokens = [0, *(self._tokens[sound] for sound in sounds if sound in self._tokens), 0]
        share, length = rng.uniform(0.3, 1.1), len(sounds) + rng.integers(10)
        style = share * rng.choice(self._english[:, length]) + (1 - share) * rng.choice(self._all[:, length])
        inputs = {"input_ids": [tokens], "style": [style], "speed": [rng.uniform(0.85, 1.3)]}
        return resample_poly(self._session.run(None, inputs)[0].ravel(), RATE, _KOKORO_RATE)


def _run(*command: str) -> bytes:
    return subprocess.run(command, capture_output=True, check=True).stdout
