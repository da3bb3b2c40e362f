"""Taps that could change a score or a game without saying so, in a real browser."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from nertz_engine import NNA
from nertzcam.record.changes import Accused

pytestmark = pytest.mark.slow

SLIDE_UNDER = """
deal 0 river 9C 8D 2S KH
9 0 10H nertz to behind R1
30 1 call doubtful
count 1 lake 12 nertz 0
"""


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def totals(page):
    return page.locator(".total strong")


@pytest.fixture
def game(server, scripted):
    """Ann leads Bo by 22 to 2 after one hand."""
    game = scripted.start(server.session, rules=replace(NNA, name="house", target=40))
    game.type_in((12, 0), (4, 1))
    return game


def test_a_mark_names_its_hand_and_a_new_deal_is_the_one_that_is_marked(server, open_page, demo_camera, game, control):
    page = open_page(f"{server.url}/#/play")
    expect(control(page, "Void: hand 1")).to_be_visible()
    demo_camera(server.night).play(2)
    control(page, "Warm-up: hand 2").click()
    expect(control(page, "Warm-up: hand 2")).to_have_attribute("aria-pressed", "true")
    assert (game.totals[:2], game.now.next_mark) == ([22, 2], "warm_up")


def test_rules_that_open_with_a_warm_up_offer_to_mark_the_first_hand(server, open_page, game):
    page = open_page(f"{server.url}/#/play")
    expect(page.get_by_text("Hand 1 counts unless you mark it.")).to_be_visible()
    button(page, "Make it the warm-up").click()
    expect(totals(page)).to_have_text(["0", "0"])
    expect(button(page, "Make it the warm-up")).to_have_count(0)


def test_the_next_game_before_the_win_asks_first(server, open_page, game, control):
    page = open_page(f"{server.url}/#/play")
    for answer, expected in (("Cancel", ["22", "2"]), ("Start a new game", ["0", "0"])):
        control(page, "Next game…").click()
        button(page, "Start").click()
        warning = page.get_by_role("dialog", name="Start a new game?")
        expect(warning).to_contain_text("No one has won")
        button(warning, answer).click()
        if answer == "Cancel":
            expect(warning).to_have_count(0)
            button(page, "Cancel").click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        expect(totals(page)).to_have_text(expected)
        assert (server.session.current.id == game.id) == (answer == "Cancel")


def test_a_caller_who_has_a_card_left_is_asked_about_once_and_the_winner_is_named(server, open_page, game):
    game.type_in((30, 1), (5, 0))
    page = open_page(f"{server.url}/#/play")
    question = page.locator(".notice.warning")
    expect(question).to_contain_text("Who called?")
    expect(page.get_by_role("group", name="Question")).to_have_count(0)
    button(question, "Bo").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Ann wins with 50.")


def test_edit_refuses_an_impossible_count_and_adds_a_player_who_was_left_out(server, open_page, game):
    page = open_page(f"{server.url}/#/play")
    button(page, "Edit hand 1").click()
    page.get_by_text("Options").click()
    page.get_by_label("Add a player").select_option(label="Someone else")
    page.get_by_label("Someone new").fill("Cy")
    for label, text in (("Lake", "9"), ("Nertz left", "31")):
        page.get_by_label(f"New player: {label}").fill(text)
    button(page, "Save").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("a Nertz pile of 13 cannot have 31")
    page.get_by_label("New player: Nertz left").fill("3")
    button(page, "Save").click()
    expect(totals(page)).to_have_text(["22", "2", "3"])
    assert game.now.seats[2].players == ("Cy",)


def test_two_settings_ticked_quickly_both_hold_and_a_refused_one_is_unticked(server, open_page, eventually):
    server.sharing.addresses = list
    page = open_page(f"{server.url}/#/setup")
    boxes = [page.get_by_label(label).element_handle() for label in ("Hold flags", "Read the scores aloud")]
    page.evaluate("(boxes) => boxes.forEach((box) => box.click())", boxes)
    eventually(lambda: (options := server.session.snapshot.preferences.options).hold_flags and options.speak)
    page.get_by_label("Let phones on this Wi-Fi join").click()
    expect(page.locator("#toast")).to_contain_text("no home network")
    expect(page.get_by_label("Let phones on this Wi-Fi join")).not_to_be_checked()


@pytest.fixture
def disputed(server, open_page, scripted):
    """Review, open on a slide-under of which Bo has accused Ann."""
    game = scripted.start(server.session, ("Ann", "Bo", "Cy", "Di"))
    game.see(SLIDE_UNDER)
    game.decide(Accused(t=9, seat=0, foul="slide_under", card="10H", by=1))
    page = open_page(f"{server.url}/#/review/{game.id}")
    page.get_by_label("Disputes").get_by_role("button", name="Slide-under").first.click()
    return page


def test_the_ballot_has_only_those_who_may_vote_and_a_tie_is_listed_as_one(disputed):
    button(disputed, "Table vote…").click()
    votes = disputed.locator(".ballot select:visible")
    expect(votes).to_have_count(2)
    assert [vote.get_attribute("name") for vote in votes.all()] == ["vote-2", "vote-3"]
    button(disputed, "Rule").click()
    expect(disputed.get_by_role("dialog").get_by_role("alert")).to_contain_text("needs a voter")
    for vote, way in zip(votes.all(), ("For", "Against"), strict=True):
        vote.select_option(label=way)
    button(disputed, "Rule").click()
    expect(disputed.locator(".changes")).to_contain_text("1 for and 1 against, so the play stands")


def test_a_double_tap_on_dismiss_is_one_change(server, disputed):
    answers = []
    disputed.on("response", lambda response: response.url.endswith("/commands") and answers.append(response.status))
    button(disputed, "Dismiss").evaluate("(button) => { button.click(); button.click(); }")
    while len(answers) < 2:
        disputed.wait_for_event("response")
    assert answers == [204, 204]
    assert [entry.changes[0].kind for entry in server.session.current.record.log] == ["accused", "ruled"]
