"""From a person's choice of camera to a source."""

import os
from pathlib import Path

from nertz_engine import InputError
from nertz_vision.media import Recording
from nertzcam.live.capture.sources.file import Demo, VideoFile
from nertzcam.live.capture.sources.network_camera import NetworkCamera
from nertzcam.live.capture.sources.phone import Phone
from nertzcam.live.capture.sources.source import CameraSource
from nertzcam.live.capture.sources.webcam import Webcam, Webcams
from nertzcam.store.preferences import MAX_ADDRESS, CameraChoice


def choice_for(typed: str, webcams: Webcams) -> CameraChoice:
    """What `--source` means: an address, a file, or a webcam by its number or by part of its name."""
    if len(typed) > MAX_ADDRESS or not typed.strip():
        raise InputError("That is no camera or file; give a webcam's name, an address or a path.")
    if "://" in typed:
        return CameraChoice(kind="stream", address=typed)
    if not os.path.lexists(typed):
        indices = webcams.indices()
        for name, index in indices.items():
            if typed == str(index) or (not typed.isdecimal() and typed.casefold() in name.casefold()):
                return CameraChoice(kind="webcam", address=name)
        known = ", ".join(f"{index} ({name})" for name, index in indices.items())
        remedy = f"the cameras are {known}" if known else "check the path, or plug a camera in"
        raise InputError(f"{typed} is neither a file nor a camera; {remedy}.")
    return CameraChoice(kind="file", address=typed)


def source_for(choice: CameraChoice, webcams: Webcams, folder: Path) -> CameraSource:
    match choice.kind:
        case "webcam":
            return Webcam(webcams, choice.address)
        case "stream":
            return NetworkCamera(choice.address, folder)
        case "phone":
            return Phone()
        case "demo":
            return Demo(folder)
        case "file":
            if "\0" in choice.address or not choice.address.strip():
                raise InputError("That is not a file's name; give the path of a video on this computer.")
            path = Path(choice.address.strip().strip('"'))  # Windows copies a path with quotes around it.
            Recording(path).close()
            return VideoFile(path)
