"""The examples that have been learned, and the file that keeps them."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from pathlib import Path

import numpy as np

from nertz_engine import DECK, InputError
from nertz_models.memory import ALIKE, Example, Memory
from nertz_models.pose import FACE_WINDOW, INDEX_WINDOW
from nertz_models.reader import Reader
from nertz_vision.media.files import replacing, writing

FORMAT = 1
MOST_EXAMPLES = 1500  # About six odd decks. Beyond this, the oldest are forgotten.

_MOST_UNCONFIRMED = 300
_DUPLICATE = 0.985  # So alike that it is one moment seen twice, as when a recording is scored again.
_KINDS = {"face": (False, FACE_WINDOW), "index": (True, INDEX_WINDOW)}


@dataclass
class LearnedDecks:
    """The readers use the `examples`. One that play has implied only once waits among the `unconfirmed`."""

    examples: list[Example] = field(default_factory=list)
    unconfirmed: list[Example] = field(default_factory=list)

    def teach(self, examples: Sequence[Example]) -> None:
        self.examples = [*self.examples, *examples][-MOST_EXAMPLES:]

    def suggest(self, example: Example, reader: Reader) -> None:
        """Take a name that the order of play implied. A foul would imply a wrong one, so it must be implied twice."""
        embed = partial(reader.embed, is_index=example.is_index)
        others = [one for one in (*self.unconfirmed, *self.examples) if one.is_index == example.is_index]
        crops = [one.crop for one in others]
        likeness = Memory([example], embed).likeness(crops, embed(np.stack(crops)))[:, example.card] if crops else ()
        nearest, best = max(zip(others, likeness, strict=True), key=itemgetter(1), default=(example, 0))
        if best > _DUPLICATE:
            return
        if best > ALIKE and nearest.card == example.card:
            confirmed = [nearest] if nearest in self.unconfirmed else []
            self.unconfirmed = [one for one in self.unconfirmed if one is not nearest]
            self.teach([*confirmed, example])
        else:
            self.unconfirmed = [*self.unconfirmed, example][-_MOST_UNCONFIRMED:]

    @staticmethod
    def load(path: Path) -> LearnedDecks:
        """A missing file means that nothing has been learned."""
        learned = LearnedDecks()
        try:
            with np.load(path, allow_pickle=False) as stored:
                if int(stored["format"]) > FORMAT:
                    raise InputError(
                        f"{path} was written by a newer nertzcam; upgrade, or run `nertzcam teach --forget`."
                    )
                for name, (is_index, window) in _KINDS.items():
                    crops = stored[f"{name}_crops"].astype(np.uint8).reshape(-1, *window.size[::-1], 3)
                    for crop, card, confirmed in zip(
                        crops, stored[f"{name}_cards"], stored[f"{name}_confirmed"], strict=True
                    ):
                        example = Example(range(len(DECK)).index(card), crop, is_index)
                        (learned.examples if confirmed else learned.unconfirmed).append(example)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except InputError:
            raise
        except (OSError, ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path} cannot be read; run `nertzcam teach --forget` to start afresh.") from error
        return learned

    def save(self, path: Path) -> None:
        arrays = {"format": np.array(FORMAT)}
        for name, (is_index, _) in _KINDS.items():
            some = [one for one in (*self.examples, *self.unconfirmed) if one.is_index == is_index]
            arrays[f"{name}_crops"] = np.array([one.crop for one in some], np.uint8)
            arrays[f"{name}_cards"] = np.array([one.card for one in some], np.uint8)
            arrays[f"{name}_confirmed"] = np.array([one not in self.unconfirmed for one in some], bool)
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, writing(path), draft.open("wb") as file:
            np.savez_compressed(file, **arrays)  # type: ignore[arg-type]
