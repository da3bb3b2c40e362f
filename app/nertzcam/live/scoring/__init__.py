"""Referee the pictures, and report each hand to the session."""
