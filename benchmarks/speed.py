"""How fast a recording is scored, beside decoding it alone and beside the usual way of finding cards in video.

python benchmarks/speed.py VIDEO    the baseline is timed only if the `train` extra is installed

It needs Linux.
"""

import os
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import wraps
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import av
import cv2
import numpy as np
import onnxruntime

from nertz_engine import CASUAL
from nertz_vision.inference import Referee
from nertz_vision.media import Frame, Loudness, Recording
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.watcher import Watcher

BASELINE_FRAMES = 8


def decoding(video: Path) -> tuple[float, float, int]:
    """Seconds to decode on one thread, and the video's length in seconds and in frames."""
    started = time.perf_counter()
    with av.open(video) as container:
        container.streams.video[0].thread_count = 1
        times = [frame.time for frame in container.decode(video=0)]
    return time.perf_counter() - started, times[-1] - times[0], len(times)


def pipeline(video: Path) -> tuple[float, Counter[str], list[float]]:
    """Seconds in all, seconds by stage, and seconds of CPU for each second of each whole minute."""
    stages, cpu = Counter[str](), [time.process_time()]

    def timed(stage: str, job: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(job)
        def run(*arguments: Any) -> Any:
            started = time.perf_counter()
            result = job(*arguments)
            stages[stage] += time.perf_counter() - started  # type: ignore[assignment]
            return result

        return run

    started, recognizer, referee = time.perf_counter(), CardRecognizer(), Referee(CASUAL)
    recognizer.detector.detect = timed("  of which finding cards", recognizer.detector.detect)  # type: ignore[method-assign]
    recognizer.reader.read = timed("  of which reading them", recognizer.reader.read)  # type: ignore[method-assign]
    watch, feed = timed("watching", Watcher(recognizer).watch), timed("following piles", referee.feed)
    with Recording(video) as recording:
        for item in iter(timed("waiting for the decoder", iter(recording).__next__), None):
            for sighting in watch(item) if isinstance(item, Frame) else [Loudness(item.t, item.decibels)]:
                feed(sighting)
            if item.t >= 60 * len(cpu):
                cpu.append(time.process_time())
    timed("giving the account", referee.game)()
    return time.perf_counter() - started, stages, (np.diff(cpu) / 60).tolist()


def baseline(video: Path) -> float:
    """Seconds a frame for a stock nano detector at full size, on every core. Untrained weights cost the same."""
    with Recording(video) as recording, TemporaryDirectory() as folder:
        pictures = [
            frame.bgr() for frame in islice((one for one in recording if isinstance(one, Frame)), BASELINE_FRAMES)
        ]
        # Only now, since the import replaces a function of Pillow that `Recording` uses.
        os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false")
        from ultralytics import YOLO

        size = [-(-side // 32) * 32 for side in pictures[0].shape[:2]]
        YOLO("yolo11n.yaml").save(Path(folder, "nano.pt"))
        network = onnxruntime.InferenceSession(
            YOLO(Path(folder, "nano.pt")).export(format="onnx", imgsz=size, simplify=False)
        )
    times = []
    for picture in pictures:
        started = time.perf_counter()
        network.run(None, {"images": cv2.dnn.blobFromImage(picture, 1 / 255, size[::-1], swapRB=True)})
        times.append(time.perf_counter() - started)
    return float(np.median(times))


def main(video: Path) -> None:
    floor, length, frames = decoding(video)
    began = time.process_time()
    ours, stages, minutes = pipeline(video)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    cores = (time.process_time() - began) / ours
    usual = baseline(video) * frames if find_spec("ultralytics") else None
    print(f"{video.name}: {length:.0f} s, {frames} frames")
    print(f"{'decoding alone':28}{floor:7.1f} s")
    print(f"{'nertzcam':28}{ours:7.1f} s: {length / ours:.1f} times real time, {ours / floor:.1f} times decoding alone")
    print(f"{'cores in use':28}{cores:7.1f}")
    print(f"{'peak memory':28}{peak:7.0f} MB")
    print(f"{'CPU a second, by minute':28}   {' '.join(f'{seconds:.2f}' for seconds in minutes)} s")
    for stage in sorted(stages, key=lambda stage: "watching " if stage[0] == " " else stage):
        print(f"  {stage:26}{stages[stage]:7.1f} s")
    if usual:
        print(f"{'baseline':28}{usual:7.1f} s: {usual / ours:.0f} times as long")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
