"""Write frames and sound as an MP4 file."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace

from nertz_datasets.film.painting.look import FilmLook
from nertz_datasets.film.painting.sound import RATE, Samples
from nertz_datasets.paint import Image
from nertz_engine import InputError

_KEYFRAME_SECONDS = 2
_MOST_BITS_PER_PIXEL = 0.3
"""As in a camera, the bit rate has a cap. Without one, sensor noise makes a file several times as large."""


def write_recording(path: Path, look: FilmLook, frames: Iterable[Image], sound: Samples | None) -> None:
    """`frames` are planar YUV 4:2:0. The file appears only once it is whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("w+b") as file, av.open(file, "w", format="mp4") as container:
            _encode(container, look, frames, sound)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}). Choose another place.") from error
    finally:
        if draft.exists():
            draft.unlink()


def _encode(container: OutputContainer, look: FilmLook, frames: Iterable[Image], sound: Samples | None) -> None:
    video = container.add_stream("h264", rate=look.fps, options=_x264_options(look))
    encoder = video.codec_context
    encoder.width, encoder.height = look.size
    # OpenCV's YUV is BT.601, and players would otherwise guess from the picture's size.
    encoder.colorspace, encoder.color_range = Colorspace.ITU601, ColorRange.MPEG
    audio = container.add_stream("aac", rate=RATE, layout="mono") if sound is not None else None
    for number, planes in enumerate(frames):
        frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        frame.pts = number
        container.mux(video.encode(frame))
        if audio and sound is not None:
            first, last = (count * RATE // look.fps for count in (number, number + 1))
            container.mux(audio.encode(_audio_frame(sound, first, last)))
    container.mux(video.encode(None))
    if audio:
        container.mux(audio.encode(None))


def _x264_options(look: FilmLook) -> dict[str, str]:
    cap = round(look.size[0] * look.size[1] * look.fps * _MOST_BITS_PER_PIXEL)
    numbers = {"crf": 23, "maxrate": cap, "bufsize": cap * 2, "g": look.fps * _KEYFRAME_SECONDS, "threads": 1}
    return {"preset": "ultrafast"} | {name: str(number) for name, number in numbers.items()}


def _audio_frame(sound: Samples, first: int, last: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(sound[None, first:last].astype(np.float32), format="fltp", layout="mono")
    frame.sample_rate, frame.pts = RATE, first
    return frame
