"""Flags and accusations in a real browser, on the scoreboard and in Review."""

import pytest
from playwright.sync_api import expect

from nertz_engine import NNA
from nertzcam.record.changes import Ballot, Corrected, Ruled

pytestmark = pytest.mark.slow

HAND = """
deal 0 river 9C 8D 2S KH
deal 1 river 4C 5C 6C 7C
9 0 KS nertz to behind R1
15 1 AS waste to behind R1
20 0 QS waste to behind R2
30 2 call doubtful
count 0 lake 4 nertz 2
count 1 lake 4 nertz 2
count 2 lake 9 nertz 0
count 3 lake 4 nertz 2
"""


@pytest.fixture
def game(server, scripted):
    (game := scripted.start(server.session, ("Ann", "Bo", "Cy", "Di"))).see(HAND)
    return game


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def test_each_seats_flags_are_decided_at_once_above_the_fold(server, open_page, game):
    page = open_page(f"{server.url}/#/play")
    ann, bo = (page.get_by_label(f"Flags of {name}") for name in ("Ann", "Bo"))
    expect(ann).to_contain_text("It looks as if Ann tucked a king under a pile with no empty space.")
    expect(page.get_by_label("Flags", exact=True)).to_be_in_viewport(ratio=1)
    press(ann, "Points off…")
    page.get_by_label("Points for each of the 2 fouls").fill("3")
    press(page, "Take them off")
    expect(ann.locator("b")).to_have_text(["Upheld, 3 points off."] * 2)
    bo.get_by_role("button", name="No foul").dblclick(delay=200)
    expect(bo).to_contain_text("Dismissed.")
    assert (game.totals[:2], len(game.now.record.log)) == ([-6, 0], 2)
    press(ann, "Undo")
    expect(ann.get_by_role("button", name="Warn")).to_be_visible()
    assert game.totals[0] == 0


def test_a_player_accuses_only_others_and_the_vote_shows_on_the_scoreboard(server, open_page, game):
    page = open_page(f"{server.url}/#/review/{game.id}/1")
    press(page, "Accuse…")
    page.locator("[name=seat]").select_option(label="Di")
    page.locator("[name=foul]").select_option("other")
    expect(page.locator("[name=by] option")).to_have_text(["Someone watching", "Ann", "Bo", "Cy"])
    page.locator("[name=by]").select_option(label="Cy")
    press(page, "Put it to the table")
    page.get_by_label("Disputes").get_by_role("button", name="Accused").click()
    press(page, "Table vote…")
    page.locator("[name=vote-0]").select_option("no")
    press(page, "Rule")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("link", name="Play").click()
    result = "Cy said that Di broke a rule. The vote was 0 for and 1 against, so the play stands."
    expect(page.get_by_text(result)).to_be_in_viewport(ratio=1)


def test_review_names_a_player_once_in_a_line(server, open_page, game):
    game.decide(Ruled(t=9, seat=0, foul="slide_under", card="KS", remedy="warn", vote=Ballot(ayes=(1,), noes=())))
    page = open_page(f"{server.url}/#/review/{game.id}/1")
    expect(page.locator(".moment .what").filter(has_text="warned")).to_have_text("Ann was warned.")


def test_a_guest_looks_at_a_past_game_but_is_offered_no_change(server, host, open_page, game, scripted):
    scripted.start(server.session)
    host.put("settings/sharing", json={"on": True})
    phone = open_page(host.get("settings").json()["guests"]["url"], phone=True)
    phone.evaluate("(to) => { location.hash = to; }", f"#/review/{game.id}/1/seat-0")
    expect(phone.get_by_label("How the score adds up")).to_be_visible()
    for label in ("Edit…", "Accuse…", "Report of the game"):
        expect(phone.get_by_role("button", name=label)).to_have_count(0)


@pytest.mark.parametrize("screen", ["play", "game/{}", "review/{}/1/seat-0"])
def test_every_button_on_a_phone_is_large_enough_for_a_finger(server, open_page, game, screen):
    phone = open_page(f"{server.url}/#/{screen.format(game.id)}", phone=True)
    expect(phone.get_by_role("button", name="Edit").first).to_be_visible()
    sizes = "(all) => all.map((one) => [one.textContent, one.offsetWidth, one.offsetHeight])"
    buttons = phone.locator("button:visible:not(.bare)").evaluate_all(sizes)
    assert [button for button in buttons if min(button[1:]) < 44] == []


@pytest.mark.parametrize("label", ["Edit…", "Counts and caller…"])
def test_a_count_that_is_saved_unchanged_in_review_outweighs_a_later_change_of_play(server, open_page, scripted, label):
    game = scripted.start(server.session)
    game.see("1 0 AH nertz to L0\n30 1 call doubtful\ncount 0 lake_between 1 1 nertz_between 12 12\ncount 1 nertz 0")
    page = open_page(f"{server.url}/#/review/{game.id}/1/seat-0")
    press(page, label)
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    game.decide(Corrected(play=game.now.hands[0].plays[0].id, truth=None))
    assert game.scores()[0] == (-23, True)


def test_the_table_says_who_shouted_and_whether_a_call_stands(server, open_page, scripted):
    game = scripted.start(server.session, rules=NNA)
    shouts = "10 question shout 0\n20 question shout"
    game.see(f"5 1 AC nertz to L1\n{shouts}\n30 1 call doubtful\ncount 0 lake 3 nertz 1\ncount 1 nertz 0")
    page = open_page(f"{server.url}/#/play")
    shout = page.locator(".notice", has_text="Who shouted?")
    expect(shout).to_be_visible()
    expect(page.get_by_label("Flags", exact=True)).to_have_count(0)
    press(shout, "Ann")
    ann = page.get_by_label("Flags of Ann")
    expect(ann).to_contain_text("Someone said that Ann called Nertz with cards left.")
    press(shout, "No one")
    expect(shout).to_have_count(0)
    assert game.totals == [1, 11]
    game.decide(Ruled(t=5, seat=1, card="AC", remedy="return"))
    expect(page.get_by_text("Say whether the call stands.")).to_be_visible()
    press(page, "It does not")
    expect(page.get_by_text("Does the call stand?")).to_have_count(0)
    assert game.totals == [1, -2]
