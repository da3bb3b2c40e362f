"""What a camera of any kind gives."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

from nertz_vision.media import Frame, Loudness, LoudnessMeter

SOUND_RATE = 48_000
LONGEST_GOP_SECONDS = 10


@dataclass(frozen=True, eq=False)
class Sound:
    """Mono samples from -1 to 1, at `SOUND_RATE`, starting at `t`."""

    t: float
    samples: NDArray[np.float32]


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


Item = Frame | Packet | Sound | Loudness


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


def sounds_of(t: float, blocks: Iterable[av.AudioFrame]) -> Iterator[Sound]:
    return (Sound(t, np.asarray(block.to_ndarray(), np.float32).ravel()) for block in blocks)


def with_loudness(items: Iterable[Frame | Packet | Sound]) -> Iterator[Item]:
    meter = LoudnessMeter()
    for item in items:
        yield item
        if isinstance(item, Sound):
            yield from meter.add(item.t, item.samples[:, None], SOUND_RATE)
