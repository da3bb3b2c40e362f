"""The one folder that holds all that nertzcam stores."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from nertz_engine import InputError

if TYPE_CHECKING:
    from nertz_vision.inference import Referee
    from nertz_vision.reading.recognizer import CardRecognizer


def home() -> Path:
    """The data folder, which may not exist yet."""
    return Path(os.environ.get("NERTZCAM_HOME") or user_data_path("nertzcam", appauthor=False)).expanduser()


def decks_file() -> Path:
    return home() / "decks.npz"


def calls_file() -> Path:
    """Its name has the format's version, so a newer one is left alone."""
    return home() / "calls-1.npy"


def open_recognizer() -> CardRecognizer:
    """The networks, with what they have learned of this household's decks."""
    from nertz_vision.reading.recognizer import CardRecognizer
    from nertz_vision.teaching import LearnedDecks

    recognizer = CardRecognizer()
    recognizer.reader.remember(LearnedDecks.load(decks_file()).examples)
    return recognizer


def learn_from_play(referee: Referee, recognizer: CardRecognizer) -> None:
    """Learn the hard cards of a hand that has ended. If saving fails, they are used until the program stops."""
    from nertz_vision.teaching import LearnedDecks

    if examples := referee.take_examples():
        with suppress(InputError):
            learned = LearnedDecks.load(decks_file())
            for example in examples:
                learned.suggest(example, recognizer.reader)
            recognizer.reader.remember(learned.examples)
            learned.save(decks_file())
