"""Sound in, words out."""

from nertz_vision.hearing.learned import LearnedCalls
from nertz_vision.hearing.listener import Listener

__all__ = ["LearnedCalls", "Listener"]
