"""Taking back slips in a real browser: rules, players and dialogs."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from nertz_engine import CASUAL, Seat
from nertzcam.session.rules import ChooseRules

pytestmark = pytest.mark.slow


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def test_deleting_house_rules_asks_first_and_back_closes_a_dialog(server, open_page, scripted):
    scripted(server.session).do(ChooseRules, base="casual", name="Sunday", settings={"target": 50})
    page = open_page(f"{server.url}/#/history")
    page.get_by_role("link", name="Set-up").click()
    press(page, "Edit these rules…")
    press(page, "Delete these rules…")
    expect(page.get_by_role("dialog")).to_contain_text("Delete the rules Sunday?")
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert server.session.snapshot.preferences.house_rules
    page.go_forward()
    for label in ("Edit these rules…", "Delete these rules…", "Delete"):
        press(page, label)
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert not server.session.snapshot.preferences.house_rules


def test_partners_can_be_rotated_after_the_next_games_rules_were_picked(server, open_page, scripted):
    teams = [Seat(("Ann", "Bo")), Seat(("Cy", "Di"))]
    (game := scripted.start(server.session, teams, replace(CASUAL, name="house", target=20))).type_in((21, 0), (4, 6))
    game.do(ChooseRules, base="nna")
    page = open_page(f"{server.url}/#/setup")
    press(page, "Pick players…")
    press(page, "Rotate partners")
    expect(page.get_by_role("list", name="Seats").get_by_role("listitem")).to_have_text(["Ann & Di", "Bo & Cy"])


def test_a_player_who_was_seated_by_mistake_is_removed_from_the_seats_dialog(server, open_page, scripted):
    scripted.start(server.session, ("Ann", "Bo", "Typo"))
    page = open_page(f"{server.url}/#/setup")
    for label in ("Typo", "Typo is a mistake…", "Save"):
        press(page, label)
    page.get_by_role("link", name="Go to the scoreboard").click()
    expect(page.get_by_role("article")).to_have_count(2)
    assert [person.name for person in server.session.snapshot.roster.people] == ["Ann", "Bo"]
