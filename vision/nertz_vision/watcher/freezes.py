"""Tell a picture that has frozen from a table that is still. Once compressed, both repeat their frames."""

from nertz_vision.media.file_reader import clock
from nertz_vision.watcher.motion import Motion

_FLICKER = 4  # Grey levels, by which an encoder's copies of one picture differ.
_MOVEMENT = 14
_LEAST_SECONDS = 0.5
# In cells, of which a card has about 13.
_LEAST_ARM = 6
_LEAST_JUMP = 30


class Freezes:
    """A frozen picture stops dead with an arm in motion, and later jumps. People slow down, and never quite stop."""

    def __init__(self) -> None:
        self.spans: list[tuple[float, float]] = []
        """When each freeze began, and when it was last seen."""
        self.is_frozen = False
        self._changed, self._stopped_dead = 0.0, False
        self._passed_over: list[float] = []

    @property
    def seconds(self) -> float:
        """How long the picture has now been frozen."""
        return self.spans[-1][1] - self.spans[-1][0] if self.is_frozen else 0

    def warnings(self, name: str, start: float) -> list[str]:
        """For a recording that was watched from `start`."""
        if not self.spans:
            return []
        seconds, first = sum(end - began for began, end in self.spans), clock(start + self.spans[0][0])
        return [f"The picture of {name} is frozen for {seconds:.0f} s in all, first at {first}; that play is unseen."]

    def update(self, t: float, motion: Motion) -> list[float]:
        """Returns the times of the frames that were taken for frozen, if this one shows that nothing was missed."""
        passed_over, changed, people = [], motion.change > _FLICKER, motion.covered & motion.known & motion.in_view
        if self.is_frozen and (moving := (motion.change > _MOVEMENT).sum()):
            if moving < _LEAST_JUMP:
                passed_over = self._passed_over
                self.spans.pop()
            self.is_frozen, self._passed_over = False, []
        if self.is_frozen:
            self.spans[-1] = self._changed, t
        elif changed.any():
            is_a_cut = t > self._changed + _LEAST_SECONDS
            self._changed, self._stopped_dead = t, not is_a_cut and int((changed & people).sum()) >= _LEAST_ARM
        elif self._stopped_dead and t > self._changed + _LEAST_SECONDS and people.sum() >= _LEAST_ARM:
            self.is_frozen = True
            self.spans.append((self._changed, t))
        if self.is_frozen:
            self._passed_over.append(t)
        return passed_over
