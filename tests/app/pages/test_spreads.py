"""A hand that the camera could not follow is scored by the cards that are laid out after it."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from nertz_datasets.art import Art
from nertz_datasets.film import truth_of
from nertz_datasets.film.demo import DEMO_LOOK, stage_demo
from nertz_datasets.film.painting.painter import Painter
from nertz_datasets.film.painting.recording import write_recording
from nertz_datasets.film.painting.sound import record
from nertz_datasets.film.staging.moment import PileKind

pytestmark = pytest.mark.slow

LOOK = replace(DEMO_LOOK, fps=8)
COVERED_FROM = 8


@pytest.fixture
def covered_hand(tmp_path):
    """The demo, with the lens covered until just before the call. Each seat then lays out its lake cards."""
    stage = stage_demo()
    for seat in (0, 1):
        stage.lay_out({seat: [PileKind.LAKE]})
    painter, (hand,) = Painter(stage, LOOK, Art()), truth_of(stage, np.eye(3), 1)["hands"]
    black = np.full_like(painter.paint(0), 128)
    black[: LOOK.size[1]] = 16  # The planes are Y, U and V.
    times = np.arange(0, stage.seconds, 1 / LOOK.fps).tolist()
    frames = (black if COVERED_FROM < t < hand["call"]["t"] - 2 else painter.paint(t) for t in times)
    write_recording(tmp_path / "covered.mp4", LOOK, frames, record(stage, np.random.default_rng(0)))
    return tmp_path / "covered.mp4", hand


def test_a_doubt_is_settled_by_a_spread_which_is_outlined_and_ticked(server, open_page, paced_video, covered_hand):
    video, hand = covered_hand
    camera, page = paced_video(video, server.night), open_page(f"{server.url}#/play")
    page.add_init_script("OscillatorNode.prototype.start = () => document.body.setAttribute('data-chimed', '')")
    page.reload()
    laid_out = page.get_by_role("region", name="Cards laid out")

    camera.play(round(hand["call"]["t"]) + 7)
    expect(laid_out).to_contain_text("Seat 1 and Seat 2: you can lay the cards out")
    expect(page.locator(".gain strong")).to_contain_text(["?", "?"])
    expect(page.locator("body[data-chimed]")).to_have_count(0)

    first, second = hand["spreads"]
    camera.play(round(first["t"]) + 2)
    expect(laid_out.locator("polygon")).to_have_count(1)
    expect(laid_out).to_contain_text(f"Seat 1: {len(first['cards'])} cards in the middle")

    # The two spreads now add up to the lake, and the caller has no Nertz pile to count.
    camera.play(round(second["t"]) + 2)
    expect(laid_out.get_by_role("listitem").first).to_contain_text(f"Seat 2: {len(second['cards'])} cards")
    expect(laid_out.get_by_role("img", name="Counted")).to_have_count(1)
    expect(page.locator("body[data-chimed]")).to_have_count(1)
    expect(page.locator(".gain strong").last).to_have_text(f"+{hand['seats'][1]['score']}")
