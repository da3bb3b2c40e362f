"""Settling disputes in a real browser."""

import base64
import re
from urllib.parse import parse_qs
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from nertz_vision.media import Frame, Recording, VideoWriter
from nertz_vision.media.sound import SAMPLE_RATE
from nertzcam.record.changes import Ruled
from nertzcam.review.library import open_game
from nertzcam.session.players import AddSeat
from nertzcam.session.reports import add_recorded_hand

pytestmark = pytest.mark.slow

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (char) => char.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
UNEVEN = 3 + np.random.default_rng(1).choice([0.008, 0.033, 0.05, 0.4], 200).cumsum()


def drop(page, path):
    expect(page.get_by_role("link", name="Review")).to_be_visible()
    page.evaluate(DROP, [path.name, base64.b64encode(path.read_bytes()).decode()])
    expect(page.locator("canvas[data-t]")).to_be_visible()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def figure(score):
    return f"{score:+}".replace("-", "\N{MINUS SIGN}")


def uphold(page, points):
    button(page, "Uphold…").click()
    page.get_by_label("Remedy").select_option("deduct")
    page.get_by_label("Points", exact=True).fill(str(points))
    page.get_by_label("Why, if you want to say").fill("We saw it")
    button(page, "Rule").click()


def test_from_a_dropped_file_to_a_ruled_slide_under_its_undoing_and_a_restart(
    start_server, open_page, demo_video, demo_truth
):
    (hand,) = demo_truth["hands"]
    seat = hand["flags"][0]["seat"]
    page, score = open_page(start_server().url), hand["seats"][seat]["score"]
    drop(page, demo_video)
    shown = page.get_by_label("Scores").locator("strong").nth(seat)
    expect(shown).to_have_text(figure(score))

    page.get_by_label("Disputes").get_by_role("button", name="Slide-under").click()
    evidence = page.get_by_label("Evidence")
    expect(evidence).to_contain_text("with no slot open")
    expect(evidence).to_contain_text("A card may go behind a column only")
    for still in evidence.locator("img").all():
        expect(still).to_have_js_property("naturalWidth", 560)
    uphold(page, 5)
    expect(shown).to_have_text(figure(score - 5))
    evidence.get_by_role("button", name="Undo").click()
    expect(shown).to_have_text(figure(score))
    uphold(page, 3)
    expect(shown).to_have_text(figure(score - 3))

    page.close()
    page = open_page(f"{start_server().url}/#/history", phone=True)
    page.locator("a.entry").click()
    page.locator("table.sheet").get_by_role("link", name=figure(score - 3)).click()
    expect(page.locator(".changes li")).to_have_text([re.compile("3 points.*saw it.*Undo$"), re.compile("5 .*Undone")])
    # That was one tap from the hand's scores, and this is the second.
    page.get_by_label("How the score adds up").get_by_role("button", name="Slide-under").click()
    expect(page.get_by_label("Evidence")).to_contain_text("Upheld, 3 points off. “We saw it”")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize(("name", "codec", "rotation"), [("a.mov", "libx265", 90), ("a.ts", "libx264", 0)])
def test_the_page_shows_the_frame_that_was_judged(
    server, open_page, tmp_path, film_numbers, number_in, name, codec, rotation
):
    video = film_numbers(tmp_path / name, UNEVEN, codec, rotation)
    with Recording(video) as recording:
        times = [frame.t for frame in recording if isinstance(frame, Frame)]
    page = open_page(server.url)
    drop(page, video)
    canvas = page.locator("canvas")

    def expect_frame(number):
        page.wait_for_function(
            "(t) => Math.abs(document.querySelector('canvas')?.dataset.t - t) < 1e-4", arg=times[number]
        )
        assert number_in(cv2.imdecode(np.frombuffer(canvas.screenshot(), np.uint8), cv2.IMREAD_COLOR)) == number

    jump = "(slider, t) => { slider.value = t; slider.dispatchEvent(new Event('input')); }"
    for number in (150, 40, 198):
        page.get_by_label("Position").evaluate(jump, round(times[number], 3))
        expect_frame(number)
        page.keyboard.press("ArrowRight")
        expect_frame(number + 1)
        for _ in range(3):
            button(page, "Back a frame").click()
        expect_frame(number - 2)

    page.get_by_label("Position").evaluate(jump, times[100])
    expect_frame(100)
    page.wait_for_function("(t) => Math.abs(location.hash.split('/').at(-1) - t) < 1e-3", arg=times[100])
    page.reload()
    expect_frame(100)
    page.get_by_label("Speed").select_option("0.25")
    button(page, "Play").click()
    page.wait_for_function("(t) => document.querySelector('canvas').dataset.t > t", arg=times[102])
    page.keyboard.press("Space")
    expect(button(page, "Play")).to_be_visible()
    expect_frame(int(np.abs(np.array(times) - float(canvas.get_attribute("data-t"))).argmin()))


def test_people_rule_on_a_video_in_which_nothing_is_recognised(server, open_page, tmp_path, film_numbers):
    page = open_page(server.url)
    drop(page, film_numbers(tmp_path / "a.mp4", UNEVEN))
    expect(page.get_by_text("No playing cards were seen in a.mp4")).to_be_visible()
    for name, place in (("<b>Ann", page.locator("canvas")), ("Bo", button(page, "Just pick a player…"))):
        button(page, "Mark a seat").click()
        place.click()
        page.get_by_role("textbox").fill(name)
        button(page, "Save").click()
        expect(page.locator("dialog")).to_have_count(0)
    page.get_by_label("Rules").select_option("nna")
    button(page, "Enter a foul…").click()
    page.get_by_label("Remedy").select_option("deduct")
    page.get_by_label("Points", exact=True).fill("10")
    page.get_by_label("Decided by").select_option("table")
    page.locator("[name=vote-1]").select_option("aye")
    button(page, "Rule").click()
    expect(page.get_by_label("Scores").get_by_role("button").first).to_contain_text(f"<b>Ann{figure(-10)}?")
    with page.expect_download() as download:
        button(page, "Clip of this frame").click()
    assert download.value.suggested_filename.endswith(".mp4")
    page.route("**/clip?*", lambda route: route.abort())
    button(page, "Clip of this frame").click()
    expect(page.locator("#toast")).to_contain_text("The laptop cannot be reached")


def test_a_lake_pile_is_opened_and_a_race_for_it_timed_and_awarded(analysed, server, open_page, demo_truth):
    (recording,) = server.session.snapshot.recordings()
    page = open_page(f"{server.url}/#/review/{recording.id}")
    page.get_by_label("Disputes").get_by_role("button").click()
    page.get_by_role("button", name="Pile at").first.click()
    listed = page.get_by_label("Moments").locator("button.moment")
    expect(listed.first).to_contain_text("A♣")
    listed.first.click()
    button(page, "Photo finish…").click()
    button(page, "Start").click()
    canvas = page.locator("canvas")
    button(page, "Mark Seat 1").click()
    for _ in range(4):
        before = canvas.get_attribute("data-t")
        button(page, "Back a frame").click()
        expect(canvas).not_to_have_attribute("data-t", before)
    button(page, "Mark Seat 2").click()
    expect(page.get_by_label("Evidence")).to_contain_text(re.compile(r"Seat 2 was first, by .* \(4 frames\)"))
    button(page, "Give it to Seat 2").click()
    winner = demo_truth["hands"][0]["seats"][1]
    expect(page.get_by_label("Scores").locator("strong").nth(1)).to_contain_text(figure(winner["score"] + 1))


def test_the_referees_phone_dismisses_a_flag_and_the_player_is_seen_to_be_cleared(analysed, server, open_page):
    (recording,) = server.session.snapshot.recordings()
    page = open_page(f"{server.url}/#/recordings")
    button(page, "Choose a referee's phone").click()
    phone = open_page(page.locator(".invitation code").inner_text(), phone=True)
    expect(page.get_by_text("A phone is the referee's.")).to_be_visible()
    page.goto(f"{server.url}/#/game/{recording.id}")
    expect(page.locator(".flag")).to_contain_text("It looks as if Seat 1 tucked")

    phone.get_by_role("link", name="Review").click()
    phone.get_by_role("link", name="demo.mp4").click()
    phone.get_by_label("Disputes").get_by_role("button").click()
    button(phone, "Dismiss").click()
    expect(page.locator(".flag")).to_have_attribute("data-status", "dismissed")
    expect(phone.locator(".changes")).to_contain_text("by the referee")


def test_one_tap_in_live_play_opens_the_last_seconds_and_another_a_flags_evidence(server, demo_camera, open_page):
    demo_camera(server.night).play(until=28)
    page = open_page(f"{server.url}/#/play", phone=True)
    with page.expect_request("**/frame?*") as first:
        page.get_by_role("link", name="Last 20 s").click()
    assert 4 < float(parse_qs(first.value.url)["t"][0]) < 12
    expect(page.locator("canvas[data-t]")).to_be_visible()
    page.go_back()
    page.locator("a.sighting").click()
    expect(page.get_by_label("Evidence")).to_contain_text("with no slot open")
    expect(page.locator("canvas[data-held=true]")).to_be_visible()


def test_files_that_are_chosen_together_are_one_recording_in_filming_order(server, open_page, tmp_path, film_numbers):
    files = [film_numbers(tmp_path / f"part {number}.mp4", np.arange(10 + number) / 25) for number in (10, 9)]
    page = open_page(f"{server.url}/#/recordings")
    page.get_by_label("Choose videos…").set_input_files(files)
    expect(page.get_by_role("heading", level=1)).to_have_text("part 9.mp4, part 10.mp4")


def test_a_live_hand_is_saved_for_a_bug_report_with_the_video_only_if_asked(server, open_page, demo_camera):
    demo_camera(server.night).play(9)
    page = open_page(f"{server.url}/#/review/{server.session.current.id}/1/last")
    expect(button(page, "Clip of this frame")).to_be_visible()
    for with_video in (False, True):
        expect(button(page, "Save for a bug report…")).to_be_hidden()
        page.get_by_text("For developers").click()
        button(page, "Save for a bug report…").click()
        if with_video:
            page.get_by_label("Add the video").check()
        with page.expect_download() as saving:
            page.get_by_role("dialog").get_by_role("button", name="Save").click()
        with ZipFile(saving.value.path()) as bundle:
            assert ("part-1.mp4" in bundle.namelist()) == with_video
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_checked_hand_is_exported_with_its_progress_shown(analysed, server, open_page, scripted):
    game = scripted(server.session, server.session.snapshot.recordings()[0].id)
    (flag,) = game.now.result.hands[0].flags
    game.decide(Ruled(t=flag.t, seat=flag.seat, foul=flag.kind, remedy="warn"))
    page = open_page(f"{server.url}/#/review/{game.id}")
    page.get_by_text("For developers").click()
    button(page, "Test the referee…").click()
    page.get_by_label("We have checked").check()
    progress = page.get_by_role("progressbar", name="Export")
    with page.expect_download() as saving:
        button(page, "Export").click()
        expect(progress).to_have_attribute("value", re.compile(r"0\.\d"))
    assert saving.value.suggested_filename.endswith("hand-1.zip")
    expect(progress).to_have_count(0)


def test_a_card_at_the_call_is_shown_as_the_call_began_with_the_sounds_trace(server, open_page, scripted, tmp_path):
    with VideoWriter(tmp_path / "a.mp4", (320, 180), with_sound=True) as writer:
        t = np.arange(5 * SAMPLE_RATE, dtype=np.float32) / SAMPLE_RATE
        writer.add_sound(np.sin(2000 * t) * np.where((t > 3) & (t < 3.5), 0.5, 0.02).astype(np.float32))
        for n in range(50):
            writer.write(n / 10, np.full((180, 320, 3), 4 * n, np.uint8))
    game = scripted(server.session, open_game(server.session, [tmp_path / "a.mp4"]).id)
    for name in ("Ann", "Bo"):
        game.do(AddSeat, players=[name], at=(0, 0))
    server.session.write(add_recorded_hand, game.id, game.account("3 0 call\n3.4 1 AH waste to L1"))
    page = open_page(f"{server.url}/#/review/{game.id}")
    page.get_by_label("Moments").locator("[data-kind=play]").click()
    still = page.get_by_role("button", name="As the call began").locator("img")
    expect(still).to_have_js_property("naturalWidth", 560)
    assert parse_qs(still.get_attribute("src"))["t"] == ["3"]
    trace = page.get_by_label("The sound around the call").locator("path").get_attribute("d")
    loud = np.flatnonzero(np.array(re.findall(r"v([^M]+)", trace), float) > 50)
    assert [loud[0], loud[-1]] == pytest.approx([100, 150], abs=2)
