"""A queue on the disk, in files that have no name, so that none is left behind by a crash."""

import errno
import os
import pickle
import shutil
import tempfile
from collections import deque
from pathlib import Path
from typing import IO, Generic, TypeVar

RESERVE_BYTES = 500_000_000
"""Left free for the scores, and for everything else on the laptop."""
MOST_BYTES = 4_000_000_000

_FILE_BYTES = 200_000_000  # A file's space comes back only when all of it has been read.

_Item = TypeVar("_Item")


class Spool(Generic[_Item]):
    """First in, first out. Not thread-safe."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.bytes_used = folder, 0
        self._blocks = deque[tuple[IO[bytes], int, int]]()

    @property
    def room(self) -> int:
        """How many more bytes it can take. Twice the reserve is left free, so that video is still saved."""
        return min(MOST_BYTES - self.bytes_used, shutil.disk_usage(self._folder).free - 2 * RESERVE_BYTES)

    def put(self, item: _Item) -> None:
        """Raises `OSError` if there is no room."""
        data = pickle.dumps(item, pickle.HIGHEST_PROTOCOL)
        if len(data) > self.room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if self._blocks and self._blocks[-1][1] < _FILE_BYTES:
            file = self._blocks[-1][0]
        else:
            file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
        start = file.seek(0, os.SEEK_END)
        file.write(data)
        file.flush()
        self._blocks.append((file, start, len(data)))
        self.bytes_used += len(data)

    def get(self) -> _Item:
        file, start, length = self._blocks.popleft()
        self.bytes_used -= length
        file.seek(start)
        item: _Item = pickle.load(file)
        if not self._blocks or self._blocks[0][0] is not file:
            file.close()
        return item

    def clear(self) -> None:
        for file, _, _ in self._blocks:
            file.close()
        self._blocks.clear()
        self.bytes_used = 0
