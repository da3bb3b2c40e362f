"""The one folder that holds all that nertzcam stores."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """The data folder, which may not exist yet."""
    return Path(os.environ.get("NERTZCAM_HOME") or user_data_path("nertzcam", appauthor=False)).expanduser()


def decks_file() -> Path:
    return home() / "decks.npz"


def calls_file() -> Path:
    """Its name has the format's version, so a newer one is left alone."""
    return home() / "calls-1.npy"
