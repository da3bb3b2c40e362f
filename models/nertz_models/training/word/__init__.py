"""Rebuild the keyword spotter; run `python -m nertz_models.training.word --help`."""
