"""Real Chromium against the real server, with the demo as the camera."""

import re

import pytest
from playwright.sync_api import expect

from nertz_engine import NNA
from nertzcam.record import Stage

MARKUP = "<img src=x onerror=a()>"
KEEP = "Keep your Nertz piles aside"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def save(page, label="Save"):
    press(page.get_by_role("dialog"), label)
    expect(page.get_by_role("dialog")).to_have_count(0)


def tile(page, name):
    return page.get_by_role("article", name=name, exact=True)


def total(page, name):
    return tile(page, name).locator(".total strong")


def headline(page):
    return page.get_by_role("heading", level=1)


def fill_counts(page, name, lake, nertz_left):
    page.get_by_label(f"{name}: Middle").fill(str(lake))
    page.get_by_label(f"{name}: Nertz left").fill(str(nertz_left))


def shown(score):
    return f"{score.score}{'' if score.sure else '?'}".replace("-", "\N{MINUS SIGN}")


def test_an_evening_from_set_up_to_a_restart(start_server, open_page, demo_camera, demo_scored):
    server = start_server()
    page = open_page(server.url)
    expect(page.get_by_role("button", name="Watch the demo game")).to_be_visible()

    # Set-up: the cards are outlined and the seats appear, to be named with a tap.
    camera = demo_camera(server.night)
    camera.play(2)
    expect(page.locator(".notice.good")).to_contain_text(["deck: 5 of 5 read"] * 2)
    expect(page.locator(".detection").nth(9)).to_be_attached()
    for seat, name in (("Seat 1", "Ann"), ("Seat 2", MARKUP)):
        press(page.locator(".picture"), seat)
        page.get_by_label("Someone new").fill(name)
        expect(page.get_by_role("button", name="Deal back in")).to_have_count(0)
        save(page)
    page.get_by_label("Let phones on this Wi-Fi join").click()
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    phone = open_page(page.locator(".invitation code").inner_text(), phone=True)
    page.get_by_role("link", name="Go to the scoreboard").click()

    # The hand: a drawn table, the cheat flagged as it happens, and the scores at the call.
    camera.play(28)
    expect(headline(page)).to_have_text("Hand 1")
    expect(page.locator(".lake").get_by_role("img", name="A of hearts")).to_be_visible()
    expect(page.get_by_text("It looks as if Ann tucked")).to_be_visible()
    camera.play(37)
    for name, score in zip(("Ann", MARKUP), demo_scored.scores, strict=True):
        expect(total(page, name)).to_have_text(shown(score))
        expect(total(phone, name)).to_have_text(shown(score))
        expect(tile(page, name)).to_contain_text(f"{score.lake} in the middle")
    expect(tile(page, MARKUP)).to_contain_text("Called")
    expect(page.locator(".scoreboard img")).to_have_count(0)
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    expect(phone.get_by_role("link", name="Set-up")).to_have_count(0)
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")

    # A correction reaches the phone.
    press(page, "Edit hand 1")
    fill_counts(page, "Ann", 11, 2)
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog", name="Save these counts?")).to_contain_text("The counts do not add up")
    save(page, "Save these counts")
    expect(phone.get_by_text("by hand").first).to_be_visible()
    expect(total(phone, "Ann")).to_have_text("7")
    expect(phone.get_by_role("img", name=re.compile("Running totals: Ann 7"))).to_be_visible()

    # After a restart the game is there, with its video.
    server = start_server()
    expect(phone.get_by_text("The laptop cannot be reached")).to_be_visible()
    page.goto(f"{server.url}/#/play")
    expect(total(page, "Ann")).to_have_text("7")
    page.get_by_role("link", name="History").click()
    page.get_by_text("How the camera did").click()
    expect(page.get_by_text("of its 2 scores stood. You corrected or counted 1.")).to_be_visible()
    page.get_by_role("link", name="In progress").click()
    expect(page.get_by_role("link", name="Watch the video")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Spreadsheet (CSV)").click()
    assert '1,0,"Ann",11,2,' in download.value.path().read_text(encoding="utf-8-sig")


@pytest.mark.slow
def test_the_buttons_and_a_question_answered_on_a_phone(server, open_page, demo_camera, control):
    camera = demo_camera(server.night)
    camera.play(11)
    server.sharing.open("guest")
    page, phone = open_page(server.url), open_page(server.sharing.invitation("guest").url, phone=True)

    control(phone, "Timeout…").click()
    phone.get_by_label("Reason").fill("A dropped card")
    save(phone, "Pause")
    expect(headline(page)).to_have_text("Paused")
    page.keyboard.press("Space")
    press(page, "Resume play")
    expect(headline(page)).to_have_text("Hand 1")
    control(page, "Timeout…").click()
    save(page, "Cancel")  # The button that opened a dialog must not keep the space bar.
    page.keyboard.press("Space")
    expect(headline(page)).to_have_text(KEEP)
    control(page, "Resume play…").click()
    save(page, "Resume play")
    expect(headline(page)).to_have_text("Hand 1")

    control(page, "End hand").click()
    expect(headline(page)).to_have_text(KEEP)
    assert page.evaluate(_ANNOUNCEMENT) == f"{KEEP}. Seat 1 and Seat 2, please count both piles."
    press(phone.get_by_role("group", name="I am"), "Seat 2")
    expect(phone.locator(".seat-count").first).to_contain_text("Seat 2: count your")
    fill_counts(page, "Seat 1", 3, 10)
    fill_counts(phone, "Seat 2", 4, 9)
    press(phone, "Save")
    expect(total(page, "Seat 2")).not_to_contain_text("?")
    press(page, "Save")
    expect(headline(page)).to_have_text("Hand 1 has ended")
    expect(phone.get_by_text("OK to sweep")).to_be_in_viewport()
    assert page.evaluate(_ANNOUNCEMENT).startswith("Seat 1, minus 17. Seat 2, ")
    assert [entry.by for entry in server.session.current.record.log] == ["guest", "guest", "host"]

    for mark, expected in (("Warm-up", "0"), ("Warm-up", "\N{MINUS SIGN}17"), ("Void", "0")):
        control(page, f"{mark}: hand 1").click()
        expect(total(page, "Seat 1")).to_have_text(expected)


@pytest.mark.slow
def test_the_space_bar_calls_nertz_the_instant_that_a_dialog_closes(server, open_page, demo_camera, control):
    demo_camera(server.night).play(11)
    page = open_page(server.url)
    control(page, "Timeout…").click()

    page.get_by_role("button", name="Cancel").evaluate(
        """(cancel) => {
            cancel.click();
            cancel.dispatchEvent(new KeyboardEvent("keydown", { code: "Space", bubbles: true }));
        }"""
    )

    expect(headline(page)).to_have_text(KEEP)


@pytest.mark.slow
def test_the_space_bar_calls_nertz_even_in_a_stall_and_every_screen_says_so(
    server, open_page, demo_camera, monkeypatch
):
    demo_camera(server.night).play(11)
    page, sent = open_page(server.url), []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data_json))
    monkeypatch.setattr(server.night.countdowns, "burn_due", lambda _: "stream_burn")
    expect(headline(page)).to_have_text("Everyone is stuck")
    page.keyboard.press("Space")
    expect(headline(page)).to_have_text(KEEP)
    assert [command.get("button") for command in sent] == ["nertz"]

    page.get_by_role("link", name="History").click()
    expect(page.get_by_text(KEEP)).to_be_in_viewport()


_ANNOUNCEMENT = """async () => {
    const [{ announcement }, { get }] = await Promise.all([import("/static/js/voice.js"), import("/static/js/api.js")]);
    return announcement((await get("live")).game);
}"""


def two_were_out(game, stage):
    """The camera has given the call to Ann, and with it the bonus, but it may have been Bo's."""
    call = '60 0 call doubtful\n60 question caller "Who called first?"'
    game.see(f"{call}\ncount 0 lake 12 nertz 0 unsure\ncount 1 lake 15 nertz 0 unsure", stage)


def test_a_doubt_over_the_caller_is_asked_first_and_no_count_settles_it(server, open_page, scripted):
    two_were_out(game := scripted.start(server.session, rules=NNA), Stage.CALLED)
    for seat in (0, 1):
        game.count(seat, lake=9, nertz_left=0)
    page = open_page(f"{server.url}/#/play")
    expect(page.locator(".headline")).to_have_text(f"{KEEP}Say who called.")
    expect(total(page, "Ann")).to_have_text("19?")
    expect(tile(page, "Ann")).to_contain_text("Called?")
    press(page.locator(".notice.warning"), "Bo")
    expect(headline(page)).to_have_text("Bo called Nertz")
    expect(page.locator(".total strong")).to_have_text(["9", "19"])


def test_an_earlier_doubt_can_be_settled_from_the_scoreboard(server, open_page, scripted):
    two_were_out(game := scripted.start(server.session, rules=NNA), Stage.OVER)
    game.type_in((5, 0), (5, 1))
    page = open_page(f"{server.url}/#/play", phone=True)
    expect(total(page, "Ann")).to_have_text("37?")
    press(page, "Settle hand 1…")
    press(page.get_by_role("dialog").locator(".notice"), "Ann")
    for name, lake in (("Ann", "12"), ("Bo", "15")):
        expect(page.get_by_label(f"{name}: Lake")).to_have_value("")
        page.get_by_label(f"{name}: Lake").fill(lake)
        page.get_by_label(f"{name}: Nertz left").fill("0")
    save(page)
    expect(page.locator(".total strong")).to_have_text(["37", "18"])
    expect(page.get_by_role("button", name="Settle hand 1…")).to_have_count(0)


def test_a_game_with_no_camera_by_keyboard_to_a_win_and_the_next(server, open_page):
    page = open_page(server.url)
    press(page, "New house rules…")
    page.get_by_label("Name for these rules").fill("Quick")
    page.get_by_label("Points to win").fill("20")
    save(page, "Save and use")
    expect(page.get_by_role("button", name="Quick")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Play", exact=True).click()
    expect(headline(page)).to_have_text("Who is playing?")

    page.get_by_role("button", name="Pick players…").press("Enter")
    for name in ("Ann", "Bo"):
        page.get_by_label("Someone new").fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("list", name="Seats")).to_contain_text(name)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Enter a hand…").press("Enter")
    for key in ["2", "1", "Tab", "0", "Tab", "Tab", "4", "Tab", "6", "Enter"]:
        page.keyboard.press(key)
    expect(headline(page)).to_have_text("Ann wins with 21.")
    expect(total(page, "Bo")).to_have_text("\N{MINUS SIGN}8")

    press(tile(page, "Bo"), "Bo")
    save(page, "Leave the game")
    expect(tile(page, "Bo")).to_contain_text("Gone")
    press(page, "Next game…")
    save(page, "Start")
    expect(total(page, "Ann")).to_have_text("0")
    expect(page.get_by_role("article")).to_have_count(1)

    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("row", name="Ann")).to_contain_text("1 of 1")
    page.get_by_role("link", name="Ann won").click()
    press(page, "Delete game…")
    save(page, "Delete")
    expect(page.get_by_text("Games appear here")).to_be_visible()


def test_a_file_is_chosen_on_the_page_and_a_bad_path_is_explained(server, open_page, demo_video):
    page = open_page(server.url)
    press(page, re.compile("A video file"))
    page.get_by_label("Its path on this computer").fill("no such film.mp4")
    press(page, "Use it")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("does not exist")
    page.get_by_label("Its path on this computer").fill(f'"{demo_video}"')
    save(page, "Use it")
    expect(page.locator(".picture")).to_be_visible()
    assert server.session.snapshot.preferences.camera is None
