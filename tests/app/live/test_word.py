"""The word, from a live source's sound to the scoreboard."""

from pathlib import Path

import av
import numpy as np
import pytest

from nertzcam.household.home import calls_file
from nertzcam.live.night import GameNight
from nertzcam.record import Stage

NERTZ = Path(__file__).parents[2] / "vision" / "fixtures" / "words" / "nertz.opus"
RATE = 48_000


def dub(video, path, t):
    """Copy the pictures, and give them a quiet room in which the word is spoken at `t`. Gives the word's end."""
    with av.open(str(NERTZ)) as clip:
        word = np.concatenate([frame.to_ndarray()[0] for frame in clip.decode()])
    with av.open(str(video)) as source, av.open(str(path), "w") as dubbed:
        pictures = dubbed.add_stream_from_template(source.streams.video[0])
        track = dubbed.add_stream("aac", RATE, layout="mono")
        sound = np.random.default_rng(0).normal(0, 0.003, (1, source.duration * RATE // av.time_base))
        sound[0, round(t * RATE) :][: len(word)] += 0.1 * word
        frame = av.AudioFrame.from_ndarray(np.float32(sound), "flt", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        dubbed.mux([*track.encode(frame), *track.encode(None)])
        for packet in filter(lambda packet: packet.size, source.demux(video=0)):
            packet.stream = pictures
            dubbed.mux(packet)
    return t + len(word) / RATE


def test_scores_show_within_a_second_of_the_word_and_the_call_is_learned(
    session, demo_camera, demo_video, demo_truth, tmp_path
):
    call = demo_truth["hands"][0]["call"]
    ended = dub(demo_video, tmp_path / "dubbed.mov", call["t"])
    night = GameNight(session)
    try:
        camera = demo_camera(night, tmp_path / "dubbed.mov")
        camera.play(call["t"] - 0.5)
        assert session.current.hands[0].stage is Stage.PLAYING
        camera.play(ended + 1)
        (hand,) = session.current.hands
        assert (hand.stage, hand.result.call_t) == (Stage.CALLED, pytest.approx(call["t"], abs=0.2))
        assert not calls_file().exists()
        camera.play()
    finally:
        night.stop()
    assert len(np.load(calls_file())) == 1
