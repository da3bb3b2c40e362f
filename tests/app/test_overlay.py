import numpy as np

from nertz_engine import judge_game, parse_game
from nertzcam.recordings.overlay import draw_game


def test_a_caption_has_a_question_mark_for_what_was_not_seen(monkeypatch):
    captions = []
    monkeypatch.setattr("nertzcam.recordings.overlay.label", lambda _picture, text, *_: captions.append(text))
    game = parse_game("nertz 1\nseat 0 at 100 100\nhand partial\n1 0 ? ? to L1\n1.2 0 false_nertz")
    draw_game(np.zeros((360, 640, 3), np.uint8), 1.5, judge_game(game))
    assert captions == ["Seat 0: 1 in the lake", "?, ? to lake", "false Nertz"]
