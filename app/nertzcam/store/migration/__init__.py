"""Bring what an older release stored up to date, once, so that nothing else need know of older formats."""
