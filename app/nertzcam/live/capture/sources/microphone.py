"""The system's default microphone. The game goes on without one."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nertzcam.live.capture.sources.source import SOUND_RATE, Sound

_BLOCK = SOUND_RATE // 20
_SLIP_SECONDS = 0.2


class Microphone:
    """Listens inside a `with` block. `name` is None if there is nothing to listen with."""

    def __init__(self) -> None:
        self.name: str | None = None
        self._blocks: deque[tuple[float, NDArray[np.float32]]] = deque(maxlen=100)
        self._next, self._has_heard = 0.0, False
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        try:
            import sounddevice
        except OSError:  # The system has no PortAudio.
            return self
        with suppress(sounddevice.PortAudioError, ValueError):
            stream = sounddevice.InputStream(SOUND_RATE, _BLOCK, channels=1, dtype="float32", callback=self._hear)
            self._resources.enter_context(stream)
            self.name = sounddevice.query_devices(kind="input")["name"]
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def heard(self, origin: float) -> Iterator[Sound]:
        """What has come since the last call, timed from `origin` on the monotonic clock."""
        while self._blocks:
            t, samples = self._blocks.popleft()
            if t >= origin:
                yield Sound(t - origin, samples)

    def _hear(self, block: NDArray[np.float32], length: int, *_: object) -> None:
        self._has_heard |= bool(block.any())
        if not self._has_heard:  # macOS gives zeros for a microphone that is not allowed.
            return
        # Blocks arrive unevenly, so each follows on from the last unless the two clocks have slipped apart.
        began = time.monotonic() - length / SOUND_RATE
        t = self._next if abs(began - self._next) < _SLIP_SECONDS else began
        self._blocks.append((t, block[:, 0].copy()))
        self._next = t + length / SOUND_RATE
