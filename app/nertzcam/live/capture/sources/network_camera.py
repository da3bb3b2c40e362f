"""A network camera, at an address that the host gave."""

import threading
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from nertz_engine import InputError
from nertz_vision.media import Frame, LoudnessMeter
from nertz_vision.media.frame import Orientation
from nertz_vision.media.pixels import decoded_pixels
from nertzcam.live.capture.sources.copier import PacketCopier
from nertzcam.live.capture.sources.source import CameraError, CameraSource, Item
from nertzcam.live.capture.sources.trust import PORTS, CameraTrust

PATIENCE_SECONDS = 5
QUICK_START = {"analyzeduration": "500000", "fpsprobesize": "0"}

_MOST_PIXELS = 4096 * 2304
_MOST_REORDERED = 17  # A decoder gives its first picture within this many packets of a keyframe.
_OPTIONS = {
    # Playlists are left out, so that the camera's answer cannot name other files or addresses to fetch.
    "format_whitelist": "rtsp,mpjpeg,mjpeg,jpeg_pipe,mpegts",
    "protocol_whitelist": "http,https,rtsp,rtsps,rtp,tcp,tls,udp",
    **QUICK_START,
}


class NetworkCamera(CameraSource):
    def __init__(self, address: str, folder: Path) -> None:
        """The certificates that the host has trusted are kept in `folder`."""
        self._address = address.strip()
        try:
            parts = urlsplit(self._address)
            usable = parts.scheme in ("rtsp", "rtsps", "http", "https") and parts.port != 0 and address.isprintable()
        except ValueError:
            usable = False
        if not usable or not parts.hostname:
            raise InputError("That is not a camera's address; give one that starts with rtsp:// or http://.")
        self.name = parts.hostname  # The rest may hold a password.
        self.trust = None
        if parts.scheme in PORTS:
            self.trust = CameraTrust(parts.hostname, parts.port or PORTS[parts.scheme], folder)
        self._with_password = f"{parts.scheme}://name:password@{parts.netloc.rpartition('@')[2]}/"

    def read(self, stop: threading.Event) -> Generator[Item, None, None]:
        options = _OPTIONS | ({"rtsp_transport": "tcp"} if self._address.lower().startswith("rtsp") else {})
        options |= self.trust.ffmpeg_options() if self.trust else {}
        try:
            with av.open(self._address, container_options=options, timeout=PATIENCE_SECONDS) as container:
                yield from decode(container)
        except (av.error.HTTPUnauthorizedError, av.error.HTTPForbiddenError):
            raise CameraError(f"{self.name} wants a password; give it as in {self._with_password}.") from None
        except (av.FFmpegError, OSError):
            trouble = "sends no video; check that it is on, and check the address"
            if self.trust and self.trust.unknown_certificate():
                trouble = "shows an unknown certificate; choose it in Set-up to trust it"
            raise CameraError(f"{self.name} {trouble}.") from None
        raise CameraError(f"{self.name} stopped sending; check its power and its Wi-Fi.")


def decode(container: InputContainer, wander_seconds: float = 3.0) -> Iterator[Item]:
    """The pictures, packets and sound of a live stream, from its first picture on.

    Its clock is taken to have jumped if it is more than `wander_seconds` from ours.
    """
    if not container.streams.video:
        raise CameraError("The camera sends no picture; choose another.")
    video, sound = container.streams.video[0], [stream for stream in container.streams.audio if stream.codec_context]
    # MJPEG has no timestamps, and FFmpeg makes some up at 25 a second.
    clock = _Clock(container.format.name not in ("mpjpeg", "mjpeg", "jpeg_pipe"), wander_seconds)
    meter, copier = LoudnessMeter(), None
    uncopied = deque["av.Packet[av.stream.Stream]"](maxlen=_MOST_REORDERED)
    for packet in container.demux(video, *sound[:1]):
        frames = _frames_of(packet)
        if packet.stream is video:
            uncopied.append(packet)
        for frame in frames:
            if isinstance(frame, av.VideoFrame):
                size = _checked_size(frame)  # It changes when a phone is turned.
                copier = copier or PacketCopier(video, frame)
                while uncopied:
                    earliest = uncopied.popleft()
                    yield from copier.copy(earliest, clock.place(_time_of(earliest)))
                pixels = decoded_pixels(frame, size, video.codec_context.color_trc)
                yield Frame(clock.place(frame.time), pixels, Orientation.of(frame))
            elif isinstance(frame, av.AudioFrame) and copier:
                yield from meter.add_frame(clock.place(frame.time), frame)


def _frames_of(packet: "av.Packet[av.stream.Stream]") -> Sequence[object]:
    try:
        return packet.decode()
    except av.error.InvalidDataError:  # A damaged packet costs a frame, and no more.
        return ()


def _time_of(packet: "av.Packet[av.stream.Stream]") -> float | None:
    return None if packet.pts is None else float(packet.pts * packet.time_base)


def _checked_size(frame: av.VideoFrame) -> tuple[int, int]:
    if frame.width * frame.height > _MOST_PIXELS:
        raise CameraError(f"The camera sends {frame.width}x{frame.height}, which is over 4K; set it to 1080p.")
    return frame.width, frame.height


class _Clock:
    """Follows a stream's own timestamps, which are smooth, for as long as they keep up with the time of arrival."""

    def __init__(self, stamped: bool, wander_seconds: float) -> None:
        self._stamped, self._wander_seconds = stamped, wander_seconds
        self._began: float | None = None
        self._shift: float | None = None

    def place(self, stamp: float | None) -> float:
        self._began = self._began or time.monotonic()
        arrived = time.monotonic() - self._began
        if stamp is None or not self._stamped:
            return arrived
        if self._shift is None or abs(stamp + self._shift - arrived) > self._wander_seconds:
            self._shift = arrived - stamp
        return stamp + self._shift
