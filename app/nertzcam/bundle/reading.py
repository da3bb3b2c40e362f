"""Open a bundle, which may have come from anyone."""

import gzip
import math
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from nertz_engine import InputError, Rules
from nertz_engine.errors import quoted
from nertz_engine.rules import BUILT_IN
from nertz_vision.media.files import require_readable
from nertz_vision.sightings import Framing, Sighting
from nertz_vision.sightings_file import load_sightings
from nertzcam.bundle.schema import FORMAT, INDEX, BundleIndex, Version
from nertzcam.output.game_json import Json
from nertzcam.store.files.archive import ZIP_DAMAGE, unpacked

MAX_BYTES = 200_000_000
"""The limit for `bundle.json`, and for the sightings once unpacked. The video is never read."""


def read_bundle(path: Path) -> tuple[Json, Rules, list[Sighting]]:
    """The hand's truth, the rules that it is scored by, and all that the camera saw of it."""
    require_readable(path, "bundle")
    try:
        with ZipFile(path) as archive:
            if INDEX not in archive.namelist():
                raise InputError(f"{path} is not a bundle, as it has no {INDEX}; give the zip file as it was saved.")
            text = unpacked(archive, archive.getinfo(INDEX), MAX_BYTES)
            if Version.model_validate_json(text).format > FORMAT:
                raise InputError(f"{path} was written by a newer nertzcam; upgrade to read it.")
            index = BundleIndex.model_validate_json(text)
            if not (truth := index.truth):
                why = quoted(index.why_no_truth or "", limit=200)
                raise InputError(f"{path} holds no truth ({why}); put that right and save it again, or leave it out.")
            sightings = _sightings(unpacked(archive, archive.getinfo(index.parts[0].sightings), MAX_BYTES))
    except InputError:
        raise
    except (OSError, *ZIP_DAMAGE):
        limit = f"over the limit of {MAX_BYTES // 10**6} MB unpacked"
        raise InputError(f"{path} is not a bundle, or is damaged or {limit}; save it again.") from None
    rules = replace(BUILT_IN[truth.rules], columns=truth.columns)
    return truth.model_dump(mode="json", by_alias=True), rules, sightings


def _sightings(data: bytes) -> list[Sighting]:
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, "sightings")).write_bytes(data)
        with gzip.open(path) as file:
            if file.seek(MAX_BYTES + 1) > MAX_BYTES:
                raise ValueError("it is too large")
        try:
            sightings = list(load_sightings(path))
        except InputError as error:  # Its message names the temporary file, which would confuse the user.
            raise ValueError("the sightings are damaged") from error
    if not (any(isinstance(one, Framing) for one in sightings) and all(math.isfinite(one.t) for one in sightings)):
        raise ValueError("the sightings show no table")
    return sightings
