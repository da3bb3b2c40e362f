"""Sound in, words out."""

from nertz_vision.hearing.learned import LearnedCalls
from nertz_vision.hearing.listener import HEARD, Listener

__all__ = ["HEARD", "LearnedCalls", "Listener"]
