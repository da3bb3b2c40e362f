"""Sightings in, an account of the game out."""

from nertz_vision.inference.counts.seat_counts import Answer
from nertz_vision.inference.referee import Referee
from nertz_vision.inference.view import VisibleTable

__all__ = ["Answer", "Referee", "VisibleTable"]
