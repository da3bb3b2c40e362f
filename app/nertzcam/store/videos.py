"""The hands' video files, each with its sightings, kept within a budget."""

import secrets
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from nertz_vision.sightings_file import SUFFIX
from nertzcam.record.game import Video


class VideoStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def new_path(self) -> Path:
        self.folder.mkdir(exist_ok=True)
        return self.folder / f"hand-{secrets.token_hex(6)}.mp4"

    def path(self, video: Video) -> Path:
        return self.folder / video.name

    def kept(self, videos: Iterable[Video]) -> list[Video]:
        """The videos whose files are still there, in the order in which they were played."""
        return sorted((video for video in videos if self.path(video).exists()), key=lambda one: (one.hand, one.start))

    def bytes_used(self) -> int:
        return sum(size for _, size, _ in self._files())

    def bytes_free(self) -> int:
        return shutil.disk_usage(self.folder.parent).free

    def trim(self, budget: float, spared: Collection[str | None] = ()) -> bool:
        """Delete the oldest videos, but for those named, until the rest fit in `budget` bytes. False if they do not."""
        files = sorted(self._files())
        used = sum(size for _, size, _ in files)
        for _, size, path in files:
            if used > budget and path.name not in spared and discard(path):
                used -= size
        return used <= budget

    def delete(self, videos: Iterable[Video]) -> None:
        for video in videos:
            discard(self.path(video))

    def _files(self) -> list[tuple[float, int, Path]]:
        files = []
        for path in self.folder.glob("hand-*.mp4"):
            with suppress(FileNotFoundError):
                status, seen = path.stat(), sightings_of(path)
                files.append((status.st_mtime, status.st_size + (seen.stat().st_size if seen.exists() else 0), path))
        return files


def sightings_of(video: Path) -> Path:
    return video.with_suffix(SUFFIX)


def discard(video: Path) -> bool:
    """Delete a video and its sightings. False if that was refused."""
    try:
        video.unlink(missing_ok=True)
        sightings_of(video).unlink(missing_ok=True)
    except OSError:  # Windows refuses while a player has the file open.
        return False
    return True
