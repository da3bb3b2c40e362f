"""Keep a source running, through unplugged cables and dropped Wi-Fi, on one clock."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Literal

from nertz_engine import InputError
from nertz_vision.media import Frame, Loudness
from nertzcam.live.capture.sources.source import CameraError, CameraSource, Item

_TICK = 0.001
_SILENT_SECONDS = 10

State = Literal["connecting", "live", "lost", "ended", "failed"]


class Capture:
    """Times are seconds from the first picture. They run on while the camera is lost, so that the gap shows."""

    def __init__(self, source: CameraSource, deliver: Callable[[Item], None]) -> None:
        self.source = source
        self._state: State = "connecting"
        self._trouble: str | None = None
        self.latest: Frame | None = None
        self._heard = -math.inf
        self._deliver = deliver
        self._times: deque[float] = deque(maxlen=60)
        self._began: float | None = None

    @property
    def state(self) -> State:
        return "lost" if self._state == "live" and self.source.interruption() else self._state

    @property
    def trouble(self) -> str | None:
        return self.source.interruption() if self._state == "live" else self._trouble

    @property
    def has_sound(self) -> bool:
        """Lately, since a microphone may be muted or unplugged."""
        return self._heard > (self.latest.t if self.latest else 0) - _SILENT_SECONDS

    @property
    def frame_rate(self) -> float | None:
        """As measured, since a camera may accept one rate and give another."""
        times = self._times.copy()
        return (len(times) - 1) / (times[-1] - times[0]) if len(times) >= 10 else None

    def now(self) -> float:
        """The present at the table, which runs on ahead of the latest picture while none come."""
        if self._began is None or self.source.can_wait or self.state == "ended":
            return self.latest.t if self.latest else 0
        return time.monotonic() - self._began

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                self._connect(stop)
            except CameraError as error:
                self._state, self._trouble = "lost", str(error)
                self._times.clear()
                stop.wait(error.retry_seconds)
            except InputError as error:
                self._state, self._trouble = "failed", str(error)
                return
            else:
                self._state = "ended"
                return

    def _connect(self, stop: threading.Event) -> None:
        shift = None
        with closing(self.source.read(stop)) as items:
            for item in items:
                if stop.is_set():
                    return
                if shift is None:
                    shift = self.now()
                if isinstance(item, Frame):
                    item.t = max(item.t + shift, self.latest.t + _TICK if self.latest else 0)
                    # Pictures come late and in bursts, so the one that was least late sets the clock.
                    self._began = min(self._began or math.inf, time.monotonic() - item.t)
                    self.latest, self._state, self._trouble = item, "live", None
                    self._times.append(item.t)
                    self._deliver(item)
                else:
                    if isinstance(item, Loudness):
                        self._heard = item.t + shift
                    self._deliver(replace(item, t=item.t + shift))
