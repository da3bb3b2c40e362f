"""The clips in fixtures/words are synthetic, made by Kokoro in blends of voices that were not trained on."""

from pathlib import Path

import av
import numpy as np
import pytest
from scipy.signal import resample_poly

from nertz_engine import Call, Game, Hand, Question, Seat, Topic
from nertz_vision.hearing import LearnedCalls, Listener
from nertz_vision.media import LoudnessMeter
from nertz_vision.sightings import LIKELY_WORD, Word

FIXTURES = Path(__file__).parent / "fixtures"


def clip(name, rate=48_000):
    with av.open(str(FIXTURES / "words" / f"{name}.opus")) as file:
        return resample_poly(np.concatenate([frame.to_ndarray()[0] for frame in file.decode()]), rate, 48_000)


def heard(listener, names, start=0, rate=48_000, noise=0.002):
    """Say a word every two seconds, from one second in. Gives when each heard word began, and when that was known."""
    sound = np.random.default_rng(start).normal(0, noise, rate * (2 * len(names) + 1))
    for n, samples in enumerate(clip(name, rate) for name in names):
        sound[rate * (2 * n + 1) :][: len(samples)] += 0.2 * samples
    return [
        (one.t, window.t + 0.05)
        for window in LoudnessMeter().add(start, np.float32(sound)[:, None], rate)
        for one in listener.hear(window)
        if isinstance(one, Word) and one.chance >= LIKELY_WORD
    ]


def play_hands(listener, calls, doubtful=False):
    for n, name in enumerate(calls):
        heard(listener, ["next", name, "hurts"], start=10 * n)
        doubts = [Question(10 * n + 3, topic=Topic.CALLED)] if doubtful else []
        listener.learn(Game((Seat(), Seat()), (Hand(events=(Call(10 * n + 3, 0), *doubts)),)))


@pytest.fixture
def learned(tmp_path):
    return LearnedCalls(tmp_path / "calls-1.npy")


@pytest.mark.parametrize("rate", [16_000, 44_100, 48_000])
def test_nertz_is_timed_by_its_start_and_known_soon_after_its_end(learned, rate):
    ((began, known),) = heard(Listener(learned), ["hurts", "nertz", "next", "pounce-1"], rate=rate)
    assert began == pytest.approx(3, abs=0.15)
    assert known < 3 + len(clip("nertz")) / 48_000 + 0.7


def test_a_microphone_that_is_silent_between_words_keeps_their_times(learned):
    words = heard(Listener(learned), ["nertz", "next", "nertz", "hurts"], noise=0)
    assert [began for began, _ in words] == pytest.approx([1, 5], abs=0.15)


def test_two_calls_teach_the_tables_own_word_for_later_evenings(learned, tmp_path):
    play_hands(Listener(learned), ["pounce-1", "pounce-2"])
    for path in (tmp_path / "calls-1.npy", FIXTURES / "calls-1.npy"):
        words = heard(Listener(LearnedCalls(path)), ["next", "pounce-3", "hurts", "nertz"])
        assert [began for began, _ in words] == pytest.approx([3, 7], abs=0.15)
    learned.forget()
    assert not heard(Listener(learned), ["pounce-3"])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("calls", "doubtful"), [(["pounce-1"], False), (["pounce-1", "pounce-2"], True)])
def test_one_call_or_doubtful_ones_teach_nothing(learned, calls, doubtful):
    play_hands(listener := Listener(learned), calls, doubtful)
    play_hands(listener, calls, doubtful)
    assert not heard(listener, ["pounce-1"], start=30)


def test_calls_made_in_silence_do_not_make_a_word_of_it(learned):
    listener = Listener(learned)
    for start in (0, 10, 20):
        for window in LoudnessMeter().add(
            start, np.float32(np.random.default_rng(start).normal(0, 0.01, (80_000, 1))), 16_000
        ):
            assert not any(isinstance(one, Word) for one in listener.hear(window))
        listener.learn(Game((Seat(), Seat()), (Hand(events=(Call(start + 3, 0),)),)))


def test_a_damaged_file_of_calls_is_learned_afresh(tmp_path):
    (path := tmp_path / "calls-1.npy").write_bytes((FIXTURES / "calls-1.npy").read_bytes()[:500])
    play_hands(Listener(LearnedCalls(path)), ["pounce-1", "pounce-2"])
    assert heard(Listener(LearnedCalls(path)), ["pounce-3"])
