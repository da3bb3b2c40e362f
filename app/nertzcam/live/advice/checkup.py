"""Try each thing that live play needs, for a few seconds."""

import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from nertz_vision.media import Frame
from nertzcam.household.decks import open_recognizer
from nertzcam.live.advice.picture import on_frame_rate
from nertzcam.live.capture.choosing import choice_for, source_for
from nertzcam.live.capture.sources.microphone import Microphone
from nertzcam.live.capture.sources.source import CameraError, CameraSource
from nertzcam.live.capture.sources.webcam import Webcam, Webcams
from nertzcam.live.capture.spool import RESERVE_BYTES
from nertzcam.live.recording.encoder import Encoder

_WATCH_SECONDS = 2
_EVENING_BYTES = 6e9
_TABLE_SECONDS = 0.3  # A longer look at the whole table leaves too little time for the plays.
_FRAME_SECONDS = 1 / 30


class Finding(NamedTuple):
    """With a NOTE the game can go on; with a FIX it cannot be refereed."""

    verdict: Literal["OK", "NOTE", "FIX"]
    subject: str
    text: str


def check_up(folder: Path, webcams: Webcams, source: str | None = None) -> Iterator[Finding]:
    if source is not None:
        yield _camera(source_for(choice_for(source, webcams), webcams, folder))
    else:
        yield from _webcams(webcams)
    yield _microphone()
    yield _speed()
    yield _disk(folder)


def _webcams(webcams: Webcams) -> Iterator[Finding]:
    findings = [_camera(Webcam(webcams, name)) for name in webcams.indices()]
    if not findings:
        yield Finding("NOTE", "Camera", "No webcam is plugged in; plug one in, or use a phone as the camera.")
    one_works = any(finding.verdict != "FIX" for finding in findings)
    for finding in findings:
        yield finding._replace(verdict="NOTE") if one_works and finding.verdict == "FIX" else finding


def _camera(source: CameraSource) -> Finding:
    times, size = [], (0, 0)
    try:
        with closing(source.read(threading.Event())) as items:
            for frame in (item for item in items if isinstance(item, Frame)):
                times.append(frame.t)
                size = frame.size
                if frame.t > _WATCH_SECONDS:
                    break
    except CameraError as error:
        return Finding("FIX", "Camera", str(error))
    rate = len(times) / max(times[-1], 0.1)
    text = f"{source.name} gives {size[0]}x{size[1]} at {rate:.0f} pictures a second."
    notes = [advice.text for advice in on_frame_rate(rate)]
    if min(size) < 1080:
        notes.append("Four seats need 1080p.")
    return Finding("NOTE" if notes else "OK", "Camera", " ".join([text, *notes]))


def _microphone() -> Finding:
    with Microphone() as microphone:
        if not microphone.name:
            return Finding("NOTE", "Microphone", "None was found, so a call will show only once play stops.")
        time.sleep(1)
        if any(microphone.heard(0)):
            return Finding("OK", "Microphone", f"{microphone.name} hears sound.")
    return Finding(
        "NOTE", "Microphone", f"{microphone.name} is silent; unmute it, and allow it in the privacy settings."
    )


def _speed() -> Finding:
    """The two costs that do not depend on the play: a look at a whole 1080p table, and saving a frame."""
    noise = np.random.default_rng(0).integers(100, 106, (1080, 1920 + 10, 3), np.uint8)
    frames = [Frame(number / 30, noise[:, number : number + 1920]) for number in range(10)]
    detector = open_recognizer().detector
    detector.detect(frames[0].bgr(), 75)
    began = time.perf_counter()
    detector.detect(frames[1].bgr(), 75)
    looked = time.perf_counter()
    with closing(Encoder(lambda _: None, lambda: 0, can_wait=True)) as encoder:
        for frame in frames:
            encoder.add(frame)
    look, save = looked - began, (time.perf_counter() - looked) / len(frames)
    text = f"A look at the whole table takes {look * 1000:.0f} ms, and saving a frame {save * 1000:.0f} ms."
    if look > _TABLE_SECONDS or save > _FRAME_SECONDS:
        return Finding(
            "NOTE", "Speed", f"{text} That is slow: plug the laptop in, close other apps, or turn video off."
        )
    return Finding("OK", "Speed", text)


def _disk(folder: Path) -> Finding:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "trial").touch()  # On Windows, `tempfile` tries without end in a folder that it may not write to.
        (folder / "trial").unlink()
    except OSError as error:
        return Finding("FIX", "Disk", f"{folder} cannot be written ({error.strerror}); set NERTZCAM_HOME to another.")
    free = shutil.disk_usage(folder).free
    text = f"{free / 1e9:.1f} GB is free in {folder}."
    if free < RESERVE_BYTES + _EVENING_BYTES:
        return Finding("NOTE", "Disk", f"{text} Scores will be saved, but an evening's video may not fit.")
    return Finding("OK", "Disk", text)
