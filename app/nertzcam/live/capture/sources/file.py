"""A recording that stands in for the camera."""

import heapq
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path

import av

from nertz_engine import InputError
from nertz_vision.media.file_reader import FileReader
from nertz_vision.media.files import replacing
from nertz_vision.media.track import open_container
from nertzcam.live.capture.sources.copier import PacketCopier
from nertzcam.live.capture.sources.source import CameraSource, Item, Packet

_STAMPED = "mov", "matroska"  # In other formats, only decoding tells when a packet's picture is shown.


class VideoFile(CameraSource):
    """A file that plays at its own pace or, if `can_wait`, as fast as the referee can follow."""

    def __init__(self, path: Path, can_wait: bool = False) -> None:
        self.name, self.can_wait, self._path = path.name, can_wait, path

    def read(self, stop: threading.Event) -> Generator[Item, None, None]:
        with (
            closing(FileReader(self._path, 0, [])) as reader,
            closing(_packets(self._path, reader.origin)) as packets,
        ):
            began = time.monotonic()
            tracks: list[Iterator[Item]] = [packets, iter(reader)]
            for item in heapq.merge(*tracks, key=lambda item: item.t):
                if not self.can_wait and stop.wait(began + item.t - time.monotonic()):
                    return
                yield item


class Demo(VideoFile):
    """Two bots play a short hand. It is filmed on first use, and kept."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "demo.mp4")
        self.name = "The demo game"

    def read(self, stop: threading.Event) -> Generator[Item, None, None]:
        from nertz_datasets.film.demo import film_demo

        def report(share: float) -> None:
            if stop.is_set():
                raise InputError("The demo was stopped.")
            self.status = f"Filming two bots, which happens only once: {share:.0%}."

        if not self._path.exists():
            with replacing(self._path) as draft:  # A filming that was stopped may not have let go of its own yet.
                film_demo(draft, report)
        yield from super().read(stop)


def _packets(path: Path, origin: float) -> Generator[Packet, None, None]:
    with open_container(path) as container, suppress(av.FFmpegError):
        video = container.streams.video[0]
        if not container.format.name.startswith(_STAMPED) or not (first := next(container.decode(video), None)):
            return
        copier = PacketCopier(video, first)
        container.seek(video.start_time or 0, stream=video)
        for packet in container.demux(video):
            if packet.pts is not None:
                yield from copier.copy(packet, float(packet.pts * packet.time_base) - origin)
