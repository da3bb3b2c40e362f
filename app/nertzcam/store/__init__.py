"""Game records on disk, with each hand's video, and as files to take away. `store.py` is the way in."""
