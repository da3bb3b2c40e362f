"""Referee a recording from its first frame to its last."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from nertz_engine import Game, InputError
from nertz_vision.hearing import LearnedCalls, Listener
from nertz_vision.inference import Referee
from nertz_vision.media import Frame, Recording
from nertz_vision.reading.recognizer import CardRecognizer
from nertz_vision.sightings import Sighting, TableLost
from nertz_vision.watcher import Watcher
from nertzcam.household.decks import learn_from_play
from nertzcam.household.home import calls_file
from nertzcam.household.saved_sightings import cached

_SMALLEST_CARD_PIXELS = 40
_CHECK_SECONDS = 5


def sightings_in(
    recording: Recording, recognizer: CardRecognizer, after_frame: Callable[[float], None]
) -> Generator[Sighting, None, None]:
    """`after_frame` is told the time reached. A recording that was watched whole before is not watched again."""

    def watching() -> Iterator[Sighting]:
        watcher, listener = Watcher(recognizer), Listener(LearnedCalls(calls_file()))
        for item in recording:
            yield from watcher.watch(item) if isinstance(item, Frame) else listener.hear(item)
            after_frame(item.t)
        recording.warnings += watcher.freezes.warnings(recording.name, recording.start)

    yield from watching() if recording.start else cached(recording, watching(), after_frame)


def watch(
    recording: Recording,
    referee: Referee,
    recognizer: CardRecognizer,
    after_frame: Callable[[float], None],
    after_sighting: Callable[[Sighting], None] = lambda _: None,
) -> Game:
    """The game in a recording. If there is none, the error says what was missing."""
    swept, checked, moved_at = 0, 0.0, None
    with closing(sightings_in(recording, recognizer, after_frame)) as sightings:
        for sighting in sightings:
            referee.feed(sighting)
            after_sighting(sighting)
            if isinstance(sighting, TableLost) and moved_at is None:
                moved_at = sighting.t
            if referee.hands_swept > swept:
                swept = referee.hands_swept
                learn_from_play(referee, recognizer)
            if sighting.t > checked + _CHECK_SECONDS:
                checked = sighting.t
                if _too_small(referee) and referee.game().hands:
                    break
    game = referee.game()
    if _too_small(referee) or not game.hands:
        raise InputError(_why_not(recording.name, referee, game, moved_at))
    learn_from_play(referee, recognizer)
    return game


def _too_small(referee: Referee) -> bool:
    return referee.framing is not None and referee.framing.card_pixels < _SMALLEST_CARD_PIXELS


def _why_not(name: str, referee: Referee, game: Game, moved_at: float | None) -> str:
    needed = f"reading them takes {_SMALLEST_CARD_PIXELS}"
    if not referee.framing:
        return (
            f"No playing cards were seen in {name}; if it shows some, film them closer or in better light, "
            f"as {needed} pixels across each."
        )
    size = f"{referee.framing.card_pixels:.0f} pixels wide, and {needed}"
    if game.hands:
        return f"The cards in {name} are {size}; use the original file, a higher resolution or a closer camera."
    if moved_at is not None:
        return (
            f"The camera moved {moved_at:.0f} s into {name}, and the table was lost before a hand could be followed; "
            "fix the camera so that it stays put."
        )
    small = f" The cards are also {size}." if _too_small(referee) else ""
    if referee.saw_a_deal:
        return (
            f"No hand of Nertz was seen in {name}: it shows rows of cards, but no card going from one to a shared "
            f"pile; film on into the play, with the middle of the table in view.{small}"
        )
    return (
        f"No hand of Nertz was seen in {name}: it shows playing cards, but never two rows of {game.rules.columns}; "
        f"film a whole table of Nertz, or use `nertzcam watch` to list the cards put down.{small}"
    )
