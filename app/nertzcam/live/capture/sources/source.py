"""What a camera of any kind gives."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple

from nertz_vision.media import Frame, Loudness

LONGEST_GOP_SECONDS = 10


class Shape(NamedTuple):
    """The size at which pictures are stored, and how a player turns them. One video file has one shape."""

    width: int
    height: int
    display_matrix: tuple[int, ...] | None = None


@dataclass(frozen=True, eq=False)
class Packet:
    """One picture in H.264's Annex B form, which is decoded at `t` and shown `delay` later.

    A keyframe holds its parameter sets, so a video can start at any. A source gives a packet before its `Frame`.
    """

    t: float
    delay: float
    data: bytes
    shape: Shape
    is_key: bool


Item = Frame | Packet | Loudness


class CameraError(Exception):
    """The camera gives no picture for now. The message says what a person can do about it."""

    def __init__(self, message: str, retry_seconds: float = 1.0) -> None:
        super().__init__(message)
        self.retry_seconds = retry_seconds


class CameraSource(ABC):
    name: str
    can_wait = False
    """Whether it can wait for the referee. A real table cannot, so its frames are kept for later."""
    holds_focus = False
    """Set while a hand is played. Autofocus would hunt whenever an arm passed under the camera."""
    status = "Connecting to the camera."
    """What to say until the first picture comes."""

    def interruption(self) -> str | None:
        """Why no pictures come just now, though `read` still waits for them."""
        return None

    @abstractmethod
    def read(self, stop: threading.Event) -> Generator[Item, None, None]:
        """One connection's items, with times from 0. It is called again only after a `CameraError`."""
