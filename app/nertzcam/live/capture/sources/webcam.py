"""The cameras that are plugged into this computer."""

import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from nertz_vision.media import Frame, Picture
from nertz_vision.media.packing import planar_frame
from nertzcam.live.capture.sources.microphone import Microphone
from nertzcam.live.capture.sources.source import CameraError, CameraSource, Item

# On Windows, Media Foundation can take many seconds to open a camera, and DirectShow does not.
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
_PERMISSION = {
    "win32": "turn on camera access for desktop apps in Settings > Privacy & security > Camera",
    "darwin": "allow Terminal in System Settings > Privacy & Security > Camera",
}.get(sys.platform, "check that your user is in the video group")
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
_AUTOFOCUS_ON = 1, 3  # DirectShow gives its flags: 1 for automatic, and 2 for manual. macOS has no such setting.
_FROZEN_SECONDS = 3
_ROW_STEP = 64
_TRIES = 5  # A camera's first reads may fail while it wakes.


def _plugged_in() -> Iterator[tuple[str, int]]:
    return ((camera.name, camera.index) for camera in enumerate_cameras(_BACKEND))


def _open(index: int) -> cv2.VideoCapture:
    return cv2.VideoCapture(index, _BACKEND)


def ask_permission() -> None:
    """macOS shows its request for the camera only when the main thread opens one, so call this from there."""
    if sys.platform == "darwin":
        _open(0).release()


def notice_cameras() -> None:
    """macOS learns that a camera was plugged in only while the main thread's run loop runs.

    Listing the cameras gives the caller's run loop a turn, so call this from that thread now and then.
    """
    if sys.platform == "darwin":
        enumerate_cameras(_BACKEND)


class Webcams:
    def __init__(
        self,
        plugged_in: Callable[[], Iterable[tuple[str, int]]] = _plugged_in,
        open_device: Callable[[int], cv2.VideoCapture] = _open,
    ) -> None:
        self._plugged_in, self._open_device = plugged_in, open_device
        self._in_use: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._snapshots: dict[str, Frame | str] = {}
        """A picture, or why the camera gave none."""

    def indices(self) -> dict[str, int]:
        """OpenCV's number for each camera, by name. The name outlasts unplugging it; the number may not."""
        indices, seen = {}, Counter[str]()
        with suppress(OSError):
            for name, index in self._plugged_in():
                seen[name] += 1
                indices[name if seen[name] == 1 else f"{name} ({seen[name]})"] = index
        for name in self._snapshots.keys() - indices:
            self._snapshots.pop(name, None)
        return indices

    def snapshot(self, name: str) -> Frame:
        """A preview, taken only once: opening a camera lights its lamp, and takes over the screen of an iPhone."""
        if (taken := self._snapshots.get(name)) is None:
            with self.opened(name, (640, 360)) as device:
                try:  # The first pictures are often black, while the exposure settles.
                    taken = Frame(0, [_read(device, name) for _ in range(_TRIES)][-1])
                except CameraError as error:
                    taken = str(error)
                self._snapshots[name] = taken
        if isinstance(taken, str):
            raise CameraError(taken)
        return taken

    @contextmanager
    def opened(self, name: str, size: tuple[int, int]) -> Iterator[cv2.VideoCapture]:
        if (index := self.indices().get(name)) is None:
            raise CameraError(f"{name} is not plugged in; plug it in, or choose another camera.")
        if not self._in_use[name].acquire(timeout=2):
            raise CameraError(f"{name} is busy; wait a moment.")
        self._snapshots.pop(name, None)
        device = self._open_device(index)
        try:
            if not device.isOpened():
                raise CameraError(f"{name} cannot be opened; close any app that is using it, and {_PERMISSION}.")
            # Raw 1080p fits through USB 2 only five times a second. V4L2 wants the format first, DirectShow last.
            device.set(cv2.CAP_PROP_FOURCC, _MJPG)
            device.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
            device.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
            device.set(cv2.CAP_PROP_FPS, 30)
            device.set(cv2.CAP_PROP_FOURCC, _MJPG)
            yield device
        finally:
            device.release()
            self._in_use[name].release()


class Webcam(CameraSource):
    def __init__(self, webcams: Webcams, name: str) -> None:
        self._webcams, self.name = webcams, name

    def read(self, stop: threading.Event) -> Generator[Item, None, None]:
        with self._webcams.opened(self.name, (1920, 1080)) as device, Microphone() as microphone:
            has_autofocus, is_held = device.get(cv2.CAP_PROP_AUTOFOCUS) in _AUTOFOCUS_ON, False
            try:
                for item in self._capture(device, microphone):
                    if has_autofocus and is_held != self.holds_focus:
                        is_held = not is_held
                        device.set(cv2.CAP_PROP_AUTOFOCUS, float(not is_held))
                    yield item
            finally:
                if is_held:  # Cameras remember the setting.
                    device.set(cv2.CAP_PROP_AUTOFOCUS, 1.0)

    def _capture(self, device: cv2.VideoCapture, microphone: Microphone) -> Iterator[Item]:
        """A sensor's noise makes every picture new, so one that repeats exactly is left out."""
        last, began, t = _read(device, self.name), time.monotonic(), 0.0
        yield planar_frame(t, last)
        while True:
            picture, now = _read(device, self.name), time.monotonic() - began
            if not np.array_equal(picture[::_ROW_STEP], last[::_ROW_STEP]):
                last, t = picture, now
                yield planar_frame(t, picture)
            elif now > t + _FROZEN_SECONDS:
                raise CameraError(f"{self.name}'s picture is frozen or black; uncover it, or plug it in again.")
            yield from microphone.heard(began)


def _read(device: cv2.VideoCapture, name: str) -> Picture:
    for _ in range(_TRIES):
        with suppress(cv2.error):
            # With DirectShow, `read` gives True and an unfilled picture if another app has the camera.
            delivered, picture = device.retrieve() if device.grab() else (False, None)
            if delivered:
                return np.asarray(picture, np.uint8)
        time.sleep(0.05)
    raise CameraError(f"{name} gives no picture; check its cable, and close any app that is using it.")
