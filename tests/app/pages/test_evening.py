"""An evening with people in it, in a real browser: players, the TV, counting on phones and history."""

import re
from dataclasses import replace
from math import dist
from pathlib import Path

import pytest
from playwright.sync_api import expect

from nertz_engine import CASUAL, Seat
from nertzcam.record import Stage
from nertzcam.session.games import NextGame
from nertzcam.session.history import import_file
from nertzcam.session.people import EditPerson
from nertzcam.session.reports import revise_hand

pytestmark = pytest.mark.slow

TO_20 = replace(CASUAL, name="house", target=20)
SHEET = Path(__file__).parents[1] / "store" / "fixtures" / "score-sheet.csv"

# A countdown or a replay may come and go between two of a test's looks, so the page keeps a list.
KEEP_TEXTS = """(selector) => {
  window.texts = [];
  new MutationObserver(() => {
    const text = document.querySelector(selector)?.textContent;
    if (text && text !== texts.at(-1)) texts.push(text);
  }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def save(page, label="Save"):
    press(page.get_by_role("dialog"), label)
    expect(page.get_by_role("dialog")).to_have_count(0)


def tile(page, name):
    return page.get_by_role("article", name=name, exact=True)


def texts(page, count):
    page.wait_for_function("(count) => texts.length >= count", arg=count)
    return page.evaluate("texts")


def test_teams_are_picked_given_a_handicap_and_rotated_after_a_win(server, open_page, scripted):
    scripted.meet(server.session, "Ann", "Bo", "Cy")
    page = open_page(f"{server.url}/#/play")
    press(page, "Pick players…")
    for name in ("Ann", "Bo", "Cy"):
        press(page, name)
    page.get_by_label("Someone new").fill(" ")
    press(page, "Add")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("'name' cannot be used: it is blank")
    page.get_by_label("Someone new").fill("Di")
    page.get_by_label("Teams of two").check()
    page.get_by_label("Rules").select_option("nna")
    save(page, "Start")
    expect(tile(page, "Cy & Di")).to_contain_text("Di turns the stream")

    press(page, "Cy & Di")
    press(page, "Handicap for Di…")
    page.get_by_label("Cards in the Nertz pile").fill("10")
    page.get_by_label("one card at a time").check()
    page.get_by_label("Head start").fill("120")
    save(page)
    expect(tile(page, "Cy & Di").get_by_role("listitem")).to_contain_text(["Deals 10", "Turns 1", "Head start 120"])
    scripted(server.session).type_in((9, 0), (12, 1))
    expect(tile(page, "Ann & Bo")).to_contain_text("Swap: Ann turns the stream")
    scripted(server.session).type_in((9, 0), (22, 1))
    expect(page.get_by_role("heading", level=1)).to_have_text("Cy & Di win with 150.")

    press(page, "Next game…")
    press(page, "Rotate partners")
    expect(page.get_by_role("list", name="Seats").get_by_role("listitem")).to_have_text(["Ann & Di", "Bo & Cy"])
    save(page, "Start")
    expect(tile(page, "Ann & Di")).to_contain_text("Head start 120")
    pairs = page.evaluate("""async () => {
        const { rotated } = await import("/static/js/parts/lineup.js");
        let teams = ["ab", "cd", "ef", "gh"].map((pair) => [...pair]);
        return Array.from({ length: 7 }, () => (teams = rotated(teams)).map((pair) => pair.toSorted().join(""))).flat();
    }""")
    assert len(set(pairs)) == 28


def test_players_named_first_are_matched_to_the_deal_and_the_tv_replays_the_hand(
    server, open_page, scripted, demo_camera, demo_truth
):
    game = scripted.start(server.session, ("Ann", "Bo"), TO_20)
    camera = demo_camera(server.night)
    camera.play(2)
    page = open_page(f"{server.url}/#/play")
    expect(page.get_by_label("The table").get_by_role("heading")).to_contain_text(["Row", "Row"])
    guessed = [seat.at for seat in game.now.seats]
    page.get_by_label("Row 1").select_option(label="Bo")
    press(page, "That's right")
    expect(page.get_by_label("Row 1")).to_have_count(0)
    assert [seat.at for seat in game.now.seats] == guessed[::-1]
    cheat_at = demo_truth["seats"][demo_truth["hands"][0]["flags"][0]["seat"]]["at"]
    (cheat,), (caller,) = (seat.players for seat in sorted(game.now.seats, key=lambda seat: dist(seat.at, cheat_at)))
    expect(page.get_by_role("article")).to_have_count(2)

    page.get_by_role("link", name="TV view").click()
    expect(page.locator(".tv-screen").get_by_role("heading", level=1)).to_have_text("Ready")
    expect(page.locator("#page :is(button, a, input)")).to_have_count(0)
    page.evaluate(KEEP_TEXTS, "figcaption")
    camera.play(20)
    expect(page.get_by_role("columnheader")).to_have_text(["Nertz left", "Total", "To go"])
    camera.play()
    flag, best = texts(page, 2)
    assert flag == f"⚑ {cheat}: Slide-under? Not ruled on."
    assert best.startswith(f"Best moment: {caller} called")
    game.correct(counts=[{"seat": 0, "points": 3}, {"seat": 1, "points": 25}])
    expect(page.locator(".headline.won")).to_contain_text("Bo wins with 25.")
    expect(page.get_by_role("rowheader").first).to_contain_text("BoWinner")


def test_no_screen_scores_or_accuses_a_guessed_name_and_seats_are_matched_in_mid_hand(
    server, open_page, scripted, demo_camera
):
    scripted.start(server.session, ("Ann", "Bo"))
    demo_camera(server.night).play(28)
    page, tv = open_page(f"{server.url}/#/play"), open_page(f"{server.url}/#/tv")
    expect(tv.locator(".headline")).to_contain_text("Say whose cards are whose.")
    expect(tv.locator("td.gain")).to_have_text(["", ""])
    expect(page.get_by_label("Row 1")).to_have_value("")
    expect(page.locator(".flag, .so-far")).to_have_count(0)
    page.get_by_label("Row 1").select_option(label="Bo")
    press(page, "That's right")
    expect(page.locator(".flag")).to_contain_text("Bo")


def test_a_phone_says_go_and_the_tv_leads_the_burn(server, open_page, scripted, control):
    game = scripted.start(server.session, [Seat((f"Grandma Josephine {n}", f"Bartholomew {n}")) for n in range(6)])
    server.sharing.open("guest")
    tv, phone = open_page(f"{server.url}/#/tv"), open_page(server.sharing.invitation("guest").url, phone=True)
    expect(tv.get_by_role("heading", level=1)).to_have_text("Deal when ready")
    expect(tv.get_by_role("rowheader").last).to_be_in_viewport(ratio=1)
    tv.evaluate(KEEP_TEXTS, ".countdown strong")
    control(phone, "Ready, go").click()
    assert texts(tv, 3) == ["Ready", "Set", "Go!"]
    game.see("1 0 AH nertz to L0\n20 stall", Stage.PLAYING)
    expect(tv.locator(".headline")).to_contain_text("Everyone is stuckEveryone gathers their stock")
    press(phone, "Burn together")
    assert texts(tv, 6)[3:] == ["All together", "Ready", "Burn!"]
    server.session.write(revise_hand, game.id, 1, game.account("20 stall\n30 0 AH nertz to L0"), Stage.PLAYING)
    expect(tv.get_by_role("heading", level=1)).to_have_text("Hand 1")


def test_each_phone_counts_its_own_seat(server, open_page, scripted):
    game = scripted.start(server.session, ("Ann", Seat(("Bo", "Cy"))))
    server.sharing.open("guest")
    ann, cy = (open_page(server.sharing.invitation("guest").url, phone=True) for _ in range(2))
    for phone, name in ((ann, "Ann"), (cy, "Cy")):
        press(phone.get_by_role("group", name="I am"), name)
    press(ann, "Enter a hand…")
    for label, count in (("Middle", "14"), ("Nertz left", "0")):
        ann.get_by_label(f"Ann: {label}").fill(count)
    save(ann)
    expect(cy.locator(".headline")).to_have_text("Keep your Nertz piles asideBo & Cy, please count both piles.")
    expect(tile(cy, "Ann")).to_contain_text("Called")
    cy.get_by_text("Options").click()
    cy.get_by_label("One score each").check()
    cy.get_by_label("Bo & Cy: Score").fill("-7")
    press(cy, "Save")
    expect(ann.get_by_role("heading", level=1)).to_have_text("Ann called Nertz")
    assert game.scores() == [(14, True), (-7, True)]


def test_a_question_stands_with_its_reason_on_the_scoreboard_and_in_review(server, open_page, scripted):
    game = scripted.start(server.session)
    counts = "count 0 lake 7 nertz 3 lake_between 7 8\ncount 1 lake 12 nertz 0"
    game.see(f"30 1 call doubtful\n30 0 question lake because hidden_play\n{counts}")
    asked = "Ann: count your cards in the middle. The camera lost sight of a card."
    page = open_page(f"{server.url}/#/review/{game.id}")
    expect(page.get_by_label("Disputes")).to_contain_text(asked)
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.get_by_role("group", name="Ann")).to_contain_text(asked)
    expect(page.get_by_label("Ann: Middle")).to_have_value("")
    page.get_by_label("Ann: Middle").fill("8")
    press(page, "Save")
    expect(page.locator(".total strong")).to_have_text(["2", "12"])


def test_history_takes_a_sheet_and_leads_to_a_players_page_and_a_missed_play(server, open_page, scripted):
    game = scripted.start(server.session, ("Anne", "Bo"), TO_20)
    game.do(EditPerson, person="Anne", handicap={"head_start": 1})
    game.see(
        "deal 0 river 2H 9C 8D KH\n10 0 AH nertz to L0\n60 0 call doubtful\ncount 0 lake 21 nertz 0\ncount 1 lake 0"
    )
    game.do(NextGame)
    import_file(server.session, SHEET, "a.csv")
    page = open_page(f"{server.url}/#/history")
    page.get_by_label("To", exact=True).fill("2025-03-31")
    expect(page.locator(".champion")).to_have_text(["Champions: Ann and Bo"])
    press(page, "All dates")
    expect(page.locator(".champion")).to_have_count(3)

    page.get_by_role("link", name="Ann", exact=True).click()
    press(page, "Merge…")
    page.get_by_label("The same person").select_option(label="Anne")
    save(page, "Merge")
    press(page, "Rename…")
    page.get_by_role("textbox", name="Name").fill("Annie")
    save(page)
    expect(page.locator(".facts").first).to_contain_text("games won2 of 3")
    expect(page.get_by_text("Best partner: Bo")).to_be_visible()
    page.get_by_role("link", name=re.compile("Annie could have played the 2♥")).click()
    expect(page).to_have_url(re.compile(f"review/{game.id}/1/at/10$"))
