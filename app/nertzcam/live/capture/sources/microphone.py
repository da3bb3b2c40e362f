"""The system's default microphone. The game goes on without one."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nertz_vision.media import Loudness, LoudnessMeter

_RATE = 48_000
_BLOCK = _RATE // 20
_SLIP_SECONDS = 0.2
_RETRY_SECONDS = 3.0
_PORT_AUDIO = threading.Lock()  # Starting it afresh closes every stream, so one microphone listens at a time.


class Microphone:
    """Listens inside a `with` block, and finds a microphone that is plugged in later. `name` is None until then."""

    def __init__(self) -> None:
        self.name: str | None = None
        self._blocks: deque[tuple[float, NDArray[np.float32]]] = deque(maxlen=100)
        self._next, self._meter = 0.0, LoudnessMeter()
        self._tried, self._stop = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._listen, name="microphone", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._tried.wait(_RETRY_SECONDS)
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        self._thread.join(_RETRY_SECONDS)

    def heard(self, origin: float) -> Iterator[Loudness]:
        """What has come since the last call, timed from `origin` on the monotonic clock."""
        while self._blocks:
            t, samples = self._blocks.popleft()
            yield from self._meter.add(t - origin, samples, _RATE)

    def _listen(self) -> None:
        try:
            import sounddevice
        except OSError:  # The system has no PortAudio.
            self._tried.set()
            return
        while not self._stop.is_set():
            with _PORT_AUDIO, suppress(sounddevice.PortAudioError, ValueError):
                # PortAudio lists the devices only as it starts, and sounddevice has no public way to restart it.
                with suppress(sounddevice.PortAudioError):
                    sounddevice._terminate()
                sounddevice._initialize()
                with sounddevice.InputStream(_RATE, _BLOCK, channels=1, dtype="float32", callback=self._hear):
                    self.name = sounddevice.query_devices(kind="input")["name"]
                    self._tried.set()
                    while not self._stop.wait(_RETRY_SECONDS) and time.monotonic() < self._next + _RETRY_SECONDS:
                        pass
            self._tried.set()
            self._stop.wait(_RETRY_SECONDS)

    def _hear(self, block: NDArray[np.float32], length: int, *_: object) -> None:
        # Blocks arrive unevenly, so each follows on from the last unless the two clocks have slipped apart.
        began = time.monotonic() - length / _RATE
        t = self._next if abs(began - self._next) < _SLIP_SECONDS else began
        self._blocks.append((t, block.copy()))
        self._next = t + length / _RATE
