"""What the readers know of this household's decks, and each way of changing it."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from nertz_engine import InputError
from nertz_models.memory import Example
from nertz_vision.hearing import LearnedCalls
from nertz_vision.inference import Referee
from nertz_vision.media import Picture
from nertz_vision.media.files import writing
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.teaching import LearnedDecks, examples_in_rows
from nertzcam.household.home import calls_file, decks_file
from nertzcam.household.saved_sightings import forget_recordings


def open_recognizer() -> CardRecognizer:
    """The networks, with what they have learned of this household's decks."""
    recognizer = CardRecognizer()
    recognizer.reader.remember(LearnedDecks.load(decks_file()).examples)
    return recognizer


def learn_from_play(referee: Referee, recognizer: CardRecognizer) -> None:
    """Learn the hard cards of a hand that has ended. If saving fails, they are used until the program stops."""
    if examples := referee.take_examples():
        with suppress(InputError):
            learned = LearnedDecks.load(decks_file())
            for example in examples:
                learned.suggest(example, recognizer.reader)
            recognizer.reader.remember(learned.examples)
            learned.save(decks_file())


class Decks:
    """The learned decks. Each change is saved, and `recognizer` uses it at once. Thread-safe."""

    def __init__(self) -> None:
        self.calls = LearnedCalls(calls_file())
        """How the table calls, which is forgotten with its decks."""
        self._lock = threading.RLock()
        self._recognizer: CardRecognizer | None = None

    @property
    def recognizer(self) -> CardRecognizer:
        """The networks, which are opened when they are first needed."""
        with self._lock:
            if self._recognizer is None:
                try:
                    self._recognizer = open_recognizer()
                except InputError:  # A damaged file must not stop the game. `cards_learned` says what is wrong with it.
                    self._recognizer = CardRecognizer()
            return self._recognizer

    def cards_learned(self) -> int:
        try:
            return _count_faces(decks_file(), decks_file().stat().st_mtime_ns)
        except OSError:
            return 0

    def learn_deck(self, photos: Iterable[tuple[str, Picture]]) -> str:
        """Learn from named photos of cards laid out in order, and say what came of it. One bad photo stops them all."""
        untaught, examples, well_read = CardRecognizer(), list[Example](), 0
        for name, picture in photos:
            try:
                found, known = examples_in_rows(untaught, picture)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
            examples, well_read = examples + found, well_read + known
        cards = sum(not example.is_index for example in examples)
        if well_read == cards:
            return f"All {cards} cards are read well already, so there is nothing to learn."
        self.learn(examples)
        return f"Learned {cards} cards, {cards - well_read} of them hard to read."

    def learn_from_play(self, referee: Referee) -> None:
        with self._lock:
            learn_from_play(referee, self.recognizer)

    def learn(self, examples: Sequence[Example]) -> None:
        """A picture of a card has one name: the latest."""
        with self._changing() as learned:
            learned.examples = _without(learned.examples, examples)
            learned.teach(examples)

    def unlearn(self, examples: Sequence[Example]) -> None:
        with self._changing() as learned:
            learned.examples = _without(learned.examples, examples)

    def forget(self) -> None:
        """Delete all that was learned, even if the file can no longer be read."""
        with self._lock:
            with writing(decks_file()):
                decks_file().unlink(missing_ok=True)
                forget_recordings()
            self.calls.forget()
            self._update_recognizer([])

    @contextmanager
    def _changing(self) -> Iterator[LearnedDecks]:
        with self._lock:
            yield (learned := LearnedDecks.load(decks_file()))
            learned.save(decks_file())
            forget_recordings()
            self._update_recognizer(learned.examples)

    def _update_recognizer(self, examples: Sequence[Example]) -> None:
        """Networks that are not open yet will read the saved file when they are."""
        if self._recognizer:
            self._recognizer.reader.remember(examples)


def _without(examples: Sequence[Example], unwanted: Sequence[Example]) -> list[Example]:
    return [one for one in examples if not any(np.array_equal(one.crop, other.crop) for other in unwanted)]


@lru_cache(maxsize=1)  # Set-up asks several times a second.
def _count_faces(path: Path, _changed: int) -> int:
    return sum(not example.is_index for example in LearnedDecks.load(path).examples)
