"""Sightings in, a track for each card out. Nothing here knows the game."""

from nertz_vision.tracking.arrivals import Arrivals
from nertz_vision.tracking.cards import CardTrack, CardTracker
from nertz_vision.tracking.span import Span
from nertz_vision.tracking.tracklets import Tracklet

__all__ = ["Arrivals", "CardTrack", "CardTracker", "Span", "Tracklet"]
