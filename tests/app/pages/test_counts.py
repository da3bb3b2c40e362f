"""The form for a hand's counts, filled in from several devices, and the end of the evening."""

import pytest
from playwright.sync_api import expect

from nertz_engine import NNA

pytestmark = pytest.mark.slow

TWO_CARDS = "1 0 AH waste to L0\n2 1 2H waste to L0\n30 1 call doubtful\ncount 1 lake 1 nertz 0"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def fill(form, name, lake, nertz_left):
    form.get_by_label(f"{name}: Lake").fill(str(lake))
    form.get_by_label(f"{name}: Nertz left").fill(str(nertz_left))


def test_two_claims_are_settled_as_a_dead_heat_while_a_third_player_types(server, open_page, scripted, control):
    game = scripted.start(server.session, ("Ann", "Bo", "Cy", "Di"), NNA)
    server.sharing.open("guest")
    ann, bo = (open_page(server.sharing.invitation("guest").url, phone=True) for _ in range(2))
    laptop = open_page(f"{server.url}/#/play")
    for phone, name in ((ann, "Ann"), (bo, "Bo")):
        press(phone.get_by_role("group", name="I am"), name)
        control(phone, "Enter a hand…").click()
        expect(phone.get_by_label(f"{name}: Lake")).to_be_focused()
        fill(phone.get_by_role("dialog"), name, 20, 0)
    press(ann.get_by_role("dialog"), "Save")
    form = laptop.get_by_role("form", name="Count hand 1")
    press(form, "Take out Di")
    fill(form, "Cy", 9, 3)
    press(bo.get_by_role("dialog"), "Save")
    expect(form).to_contain_text("Who called first, Ann or Bo?")
    press(ann, "A dead heat")
    expect(form.get_by_label("Bo: Called")).to_be_checked()
    press(form, "Save")
    expect(form).to_have_count(0)
    assert game.scores() == [(25, True), (25, True), (3, True)]


def test_a_recount_that_overfills_the_lake_is_queried_and_then_marked(server, open_page, scripted):
    (game := scripted.start(server.session, rules=NNA)).see(TWO_CARDS)
    page = open_page(f"{server.url}/#/play")
    press(page, "Edit hand 1")
    page.get_by_label("Ann: Lake").fill("11")
    press(page, "Save")
    expect(page.get_by_role("dialog", name="Save these counts?")).to_contain_text("12 cards in the lake")
    press(page, "Save these counts")
    expect(page.locator(".sheet").get_by_text("by hand")).to_have_count(1)
    assert game.totals == [-15, 11]


def test_saving_the_dialog_unchanged_confirms_the_cameras_counts(server, open_page, scripted):
    (game := scripted.start(server.session, rules=NNA)).see(TWO_CARDS)
    page = open_page(f"{server.url}/#/play")
    press(page, "Edit hand 1")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert (game.totals, list(game.now.hands[0].answers.counts)) == ([-25, 11], [0, 1])


def test_a_finished_game_gives_a_summary_that_is_copied_for_the_group(server, open_page, scripted, control):
    scripted.start(server.session).type_in((12, 0), (4, 1))
    page = open_page(f"{server.url}/#/play")
    page.context.grant_permissions(["clipboard-read"])
    control(page, "Finish now…").click()
    press(page.get_by_role("dialog"), "Finish now")
    press(page, "Copy for the group")
    _, *lines = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert lines == ["Champion: Ann", "Game 1: Ann won in 1 hand. Ann 12, Bo 2."]
