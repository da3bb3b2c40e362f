"""How far live play lags behind the camera, what it costs, and whether its memory grows.

    python -m nertz_datasets.film films --seed 1 --seats 4 --fps 30
    python benchmarks/live.py lag films/game-1.mp4 --minutes 3
    python benchmarks/live.py lag films/game-1.mp4 --minutes 3 --webcam
    python benchmarks/live.py memory demo.mp4 --minutes 60

All play the film over and over, with a bare table in between, while each hand's video is saved. `lag` plays it at its
own pace with pages open, and `memory` as fast as the referee can follow. They need the `test` extra, and Linux.
Watching the demo game leaves `demo.mp4` in the folder where nertzcam keeps its games.

The pages run in a process of their own, so their CPU and memory are not counted. With `--webcam`, decoding the film
stands in for decoding a webcam's JPEGs, and is counted.
"""

import argparse
import multiprocessing
import os
import resource
import shutil
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import cycle
from multiprocessing.synchronize import Barrier
from pathlib import Path

import cv2
import numpy as np

from nertz_vision.media import Frame, Loudness, Scrubber, VideoWriter
from nertz_vision.media.packing import planar_frame
from nertzcam.live.capture.sources.file import VideoFile
from nertzcam.live.capture.sources.source import CameraSource, Item
from nertzcam.record import Stage
from nertzcam.server.context import Context
from nertzcam.server.serving import serving
from nertzcam.session.rules import ChooseRules

PAGES = 8
POLL_SECONDS = 0.25  # As the pages do.
BETWEEN_HANDS_SECONDS = 6
FRAME_SECONDS = 1 / 30

PROCESSES = multiprocessing.get_context("spawn")


class Evening(CameraSource):
    name = "benchmark"

    def __init__(self, videos: list[Path], minutes: float, can_wait: bool, as_webcam: bool) -> None:
        self.can_wait, self._videos, self._seconds, self._as_webcam = can_wait, videos, 60 * minutes, as_webcam
        self.began = time.monotonic()

    def read(self, stop: threading.Event) -> Generator[Item, None, None]:
        self.began = time.monotonic()
        for item in from_a_webcam(self._loop(stop)) if self._as_webcam else self._loop(stop):
            if item.t > self._seconds or (not self.can_wait and stop.wait(self.began + item.t - time.monotonic())):
                return
            yield item

    def _loop(self, stop: threading.Event) -> Iterator[Item]:
        end = 0.0
        for video in cycle(self._videos):
            start = end
            for item in VideoFile(video, can_wait=True).read(stop):
                if isinstance(item, Frame):
                    item.t += start
                    end = item.t + FRAME_SECONDS
                    yield item
                else:
                    yield replace(item, t=item.t + start)


def from_a_webcam(items: Iterator[Item]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Frame):
            yuv = item.decoded  # `Frame.bgr` takes far longer than a webcam's decoder does.
            yield planar_frame(item.t, cv2.cvtColor(yuv.to_ndarray(), cv2.COLOR_YUV2BGR_I420) if yuv else item.bgr())
        elif isinstance(item, Loudness):
            yield item


def film_bare_table(video: Path, bare: Path) -> None:
    with Scrubber(video) as scrubber, VideoWriter(bare, scrubber.size) as writer:
        first = scrubber.at(0)
        picture = np.full_like(first.bgr(), np.median(first.small(64), (0, 1)))
        for tick in range(10 * BETWEEN_HANDS_SECONDS):
            writer.write(tick / 10, picture)


def show_pages(url: str, in_chromium: int, turn: Barrier) -> None:
    """A phone draws its page on its own processor, so for those only the requests are made here."""
    import httpx
    from playwright.sync_api import sync_playwright

    def poll() -> None:
        with httpx.Client(trust_env=False) as client:
            version = ""
            while True:
                time.sleep(POLL_SECONDS)
                if (answer := client.get(f"{url}/api/private/live?since={version}").raise_for_status()).content:
                    version = answer.json()["version"]

    with sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        for number in range(in_chromium):
            size = (390, 800) if number else (1920, 1080)
            browser.new_page(viewport={"width": size[0], "height": size[1]}).goto(f"{url}/#/play")
        for _ in range(PAGES - in_chromium):
            threading.Thread(target=poll, daemon=True).start()
        turn.wait()
        turn.wait()


@contextmanager
def pages_open(server: Context, in_chromium: int) -> Iterator[None]:
    turn = PROCESSES.Barrier(2)
    (pages := PROCESSES.Process(target=show_pages, args=(server.url, in_chromium, turn), daemon=True)).start()
    turn.wait(120)
    yield
    turn.wait(120)
    pages.join()


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def thread_seconds() -> dict[threading.Thread, float]:
    """The CPU time of each of Python's threads so far."""
    seconds = {}
    for thread in threading.enumerate():
        with suppress(OSError):  # It has just ended.
            fields = Path(f"/proc/self/task/{thread.native_id}/stat").read_text().rpartition(")")[2].split()
            seconds[thread] = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds


def measure(server: Context, evening: Evening) -> None:
    session = server.session
    # One long game is the hardest case.
    session.do(ChooseRules(game=session.current.id, base="casual", settings={"target": 100_000}))
    began, cpu, at_first = time.monotonic(), time.process_time() - time.thread_time(), thread_seconds()
    server.night.watch(evening)
    pipeline = server.night.pipeline
    assert pipeline
    samples, scored_at, threads = [], dict[int, float](), dict[threading.Thread, float]()
    while not pipeline.finished.wait(0.05):
        analysis, wall = pipeline.analysis, time.monotonic() - evening.began
        samples.append((analysis.scorer.now, analysis.updated_at, wall, megabytes()))
        if len(samples) % 5 == 0:
            threads |= thread_seconds()
        if (hands := session.current.hands) and hands[-1].stage is Stage.CALLED:
            scored_at.setdefault(len(hands) - 1, wall)
    assert not pipeline.fault
    t, updated, wall, memory = np.array(samples).T
    cpu, seconds, video = time.process_time() - time.thread_time() - cpu, t[-1], session.videos.bytes_used()
    played, load = len(session.current.hands), os.getloadavg()[0]
    print(f"{seconds / 60:.1f} minutes and {played} hands in {time.monotonic() - began:.0f} s; load average {load:.1f}")
    print(f"For each second: {cpu / seconds:.2f} s of CPU, {video / seconds / 1e6:.2f} MB of video")
    spent = Counter[str]()
    for thread in threads.keys() - {threading.current_thread()}:
        spent[thread.name] += threads[thread] - at_first.get(thread, 0)
    spent["the libraries' own"] = cpu - spent.total()
    print("By thread:", ", ".join(f"{name} {share / seconds:.3f}" for name, share in spent.most_common()))
    if not evening.can_wait:
        for name, lag in (("Frames watched", wall - t), ("Account shown", wall - updated)):
            median, p95, most = np.percentile(lag, (50, 95, 100))
            print(f"{name} behind the camera: median {median:.2f} s, 95th percentile {p95:.2f} s, most {most:.2f} s")
        judged = session.current.result.hands
        waits = (f"{at - (judged[index].call_t or 0):.2f} s" for index, at in scored_at.items())
        print("Scores after each call:", ", ".join(waits))
        print("Some play was skipped." if pipeline.backlog.skipped_until > 0 else "Nothing was skipped.")
    sixths = [memory[(t >= seconds * part / 6) & (t <= seconds * (part + 1) / 6)] for part in range(6)]
    print("MB in each sixth, median (peak):", ", ".join(f"{np.median(mb):.0f} ({mb.max():.0f})" for mb in sixths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("lag", "memory"))
    parser.add_argument("video", type=Path)
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--chromium", type=int, default=1, help=f"how many of the {PAGES} pages are drawn here")
    parser.add_argument("--webcam", action="store_true", help="give BGR pictures, which must be encoded to be saved")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NERTZCAM_HOME"] = folder
        videos = [arguments.video, Path(folder, "bare.mp4")]
        (filming := PROCESSES.Process(target=film_bare_table, args=videos)).start()
        filming.join()
        with serving(Path(folder), 0) as server, ExitStack() as pages:
            if arguments.what == "lag":
                pages.enter_context(pages_open(server, arguments.chromium))
            measure(server, Evening(videos, arguments.minutes, arguments.what == "memory", arguments.webcam))


if __name__ == "__main__":
    main()
