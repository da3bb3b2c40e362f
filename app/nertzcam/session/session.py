"""One command at a time makes the next snapshot. Readers never wait."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, closing
from functools import lru_cache
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from nertz_engine import InputError
from nertzcam.record import JudgedGame
from nertzcam.record.fields import Speaker
from nertzcam.session.command import Command
from nertzcam.session.draft import Draft
from nertzcam.session.games import take_up_tonights_game
from nertzcam.session.snapshot import Snapshot
from nertzcam.store.store import Store
from nertzcam.store.videos import VideoStore

_GAMES_KEPT_OPEN = 8
_COMMANDS_REMEMBERED = 1000
_LEAST_FREE_BYTES = 50_000_000  # With less than this on the disk, video is given up for the games.

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Session:
    """The one writer of the store in a folder. Any thread may read `snapshot`, or call any method."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.videos = VideoStore(folder / "video")
        self._writing = threading.Lock()
        self._done: deque[str] = deque(maxlen=_COMMANDS_REMEMBERED)
        with ExitStack() as on_failure:
            self._store = store = on_failure.enter_context(closing(Store(folder)))
            self._saved: Future[None] = store.write({})
            load = lru_cache(_GAMES_KEPT_OPEN)(store.game)
            self.snapshot = Snapshot("", *store.contents(), {}, load)
            for game_id in store.left_open():
                self.write(Draft.close_hands, self.game(game_id))
            self.write(take_up_tonights_game)
            on_failure.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._store.close()

    @property
    def current(self) -> JudgedGame:
        return self.snapshot.current

    @property
    def trouble(self) -> str | None:
        """Why the latest changes are not on the disk."""
        return self._store.trouble

    def game(self, game_id: str) -> JudgedGame:
        return self.snapshot.game(game_id)

    def do(self, command: Command, by: Speaker = "host") -> bool:
        """Carry out a person's command, if the disk will keep it. False if it had been carried out before."""
        if command.id not in self._done:
            self.game(command.game)  # Load the game before taking the lock, since a long one takes a while.
        self.keep_room()
        with self._writing:
            if is_new := not self._has_done(command):
                command.run(draft := Draft(self.snapshot, by, command.id))
                self._commit(draft)
                self._done.append(command.id)
        return is_new

    def commit(self, change: Callable[[Draft], _Result], dry_run: bool = False) -> _Result:
        """Make a change that a person asked for, if the disk will keep it. A dry run only gives its result."""
        if not dry_run:
            self.keep_room()
        with self._writing:
            result = change(draft := Draft(self.snapshot))
            if not dry_run:
                self._commit(draft)
            return result

    def write(
        self,
        change: Callable[Concatenate[Draft, _Arguments], _Result],
        /,
        *arguments: _Arguments.args,
        **keywords: _Arguments.kwargs,
    ) -> _Result:
        """Make a change of the program's own, such as the camera's report of a hand. It does not wait for the disk."""
        with self._writing:
            result = change(draft := Draft(self.snapshot), *arguments, **keywords)
            self.snapshot = draft.snapshot
            if draft.writes:
                self._saved = self._store.write(draft.writes)
            return result

    def wait_for_disk(self) -> None:
        self._saved.result()

    def try_saving_again(self) -> None:
        if self.trouble and self._saved.done():
            self._saved = self._store.write({})

    def check_saved(self) -> None:
        if self.trouble:
            raise InputError(
                f"What the camera saw last could not be saved in {self.folder}; free some space, and type it in."
            )

    def keep_room(self) -> None:
        if (lacking := _LEAST_FREE_BYTES - self.videos.bytes_free()) > 0:
            self.trim_videos(self.videos.bytes_used() - lacking)

    def trim_videos(self, budget: float, filming: str | None = None) -> bool:
        """As `VideoStore.trim`, sparing the file that is being written and any hand that awaits a ruling."""
        disputed = (name for listing in self.snapshot.listings.values() for name in listing.disputed_videos)
        return self.videos.trim(budget, spared={filming, *disputed})

    def _has_done(self, command: Command) -> bool:
        """Whether the command has been carried out. The log is searched too, since it outlasts a restart."""
        return command.id in self._done or any(
            entry.command == command.id for entry in self.game(command.game).record.log
        )

    def _commit(self, draft: Draft) -> None:
        if draft.writes:
            self._store.commit(draft.writes)
        self.snapshot = draft.snapshot
