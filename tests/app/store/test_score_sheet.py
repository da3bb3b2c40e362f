"""A score sheet gives the right games, or a message that names the cause."""

import random
import re
from datetime import date
from pathlib import Path

import pytest

from nertz_engine import InputError
from nertzcam.session.games import ContinueGame, NextGame
from nertzcam.session.history import import_file
from nertzcam.session.rules import ChooseRules
from nertzcam.store.statistics.player_records import evening_of, standings

SHEET = (Path(__file__).parent / "fixtures" / "score-sheet.csv").read_text(encoding="utf-8")
GAMES = [
    (date(2025, 4, 2), [(("Ann",), -3, 0), (("Lee, Jr",), 15, 1)], 1),
    (date(2025, 3, 14), [(("Ann", "Bo"), 25, 1), (("Zoë",), 4, 1)], 0),
]
USUAL = """Date,Ann,Bo,Nertz,Sore thumb,Cy
10/8/2023,10,3,Ann,FALSE,
10/8/2023,14,-8,Draw,FALSE,
4/14/2024,24,25,,TRUE,17
"""
TWO_HANDS = ["Ann 24, Bo -5"]


def separated(mark):
    return re.sub(",(?! )", mark, SHEET)


def dated(march, april):
    return SHEET.replace("2025-03-14 19:30", march).replace("2025-04-02 20:00", april)


@pytest.fixture
def take(session, tmp_path):
    def take(text, encoding="utf-8", dry_run=False):
        (tmp_path / "sent").write_bytes(text.encode(encoding))
        return import_file(session, tmp_path / "sent", "scores.csv", dry_run)

    return take


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SHEET, "utf-8-sig"),
        (separated(";").replace("\n", "\r\n"), "cp1252"),
        (separated("\t"), "utf-16"),
        (f"Nertz, spring,,\n\n{SHEET.replace('players,score', 'Player ,Points')},,,,,\n,,,Total,41,\n", "utf-8"),
        (SHEET.replace("1,", "\uff11,", 2), "utf-8"),
        (dated("14/03/2025", "02/04/2025"), "utf-8"),
        (dated("3/14/25 7:30 PM", "4/2/25 8:00 PM"), "utf-8"),
        (dated("Fri 14/03/2025", "Wed 02/04/2025"), "utf-8"),
        (dated("2025-03-14 00:00:00", "2025-04-02 00:00:00"), "utf-8"),
        (SHEET.replace("date", "Date played"), "utf-8"),
        (SHEET.replace("date", "Quand"), "utf-8"),
        (dated("14-Mar-25", '"April 2, 2025"'), "utf-8"),
        (dated("45730.8125", "45749"), "utf-8"),
        (SHEET.replace("-8", "\u22128.00").replace("-3", "(3)").replace("yes", "TRUE"), "utf-8"),
        (SHEET.replace("1,2025-03-14 19:30,1,Z", ",,,Z").replace("1,2025-03-14 19:30,2", ",,2"), "utf-8"),
    ],
    ids=[
        "mark",
        "europe",
        "tabs",
        "titled",
        "wide",
        "day",
        "month",
        "weekday",
        "midnight",
        "heading",
        "unheaded",
        "named",
        "serial",
        "numbers",
        "merged",
    ],
)
def test_a_sheet_imports_once(session, take, text, encoding):
    assert take(text, encoding).summary(False) == "Added 2 games and 4 players."
    assert take(SHEET).lines() == []
    games = ((evening_of(listing), listing.named(session.snapshot.roster)) for listing in session.snapshot.played())
    assert [(day, [(s.players, s.total, s.calls) for s in game.seats], game.winner) for day, game in games] == GAMES


def test_the_usual_sheet_is_shown_before_it_is_stored(session, take):
    before, shown = session.snapshot, take(USUAL, dry_run=True)
    assert session.snapshot is before
    assert shown.lines() == [
        "New players: Ann, Bo, Cy.",
        "Columns left out: Sore thumb.",
        "New: 8 October 2023, 2 hands: Ann 24, Bo -5; won by Ann.",
        "New: 14 April 2024, 1 hand: Ann 24, Bo 25, Cy 17; won by Bo.",
    ]
    assert take(USUAL) == shown
    records = standings(session.snapshot.played(), session.snapshot.roster).values()
    assert [(one.name, one.points, one.hands, one.calls) for one in records] == [
        ("Ann", 48, 3, 1),
        ("Bo", 20, 3, 0),
        ("Cy", 17, 1, 0),
    ]


@pytest.mark.parametrize(
    ("rows", "games"),
    [
        ("Ann,Bo|10,3|14,-8", TWO_HANDS),
        ("Nertz night|#,Ann's score,Bo (pts)|1,10,3|2,14,-8|Total,24,-5", TWO_HANDS),
        ("Ann,Bo|10,3|14,-8|24,-5", TWO_HANDS),
        ("Ann,Ann total,Bo,Sum,Minutes,Cake|10,10,3,13,5,1|14,24,-8,6,7,0|0,24,0,0,6,0", TWO_HANDS),
        ("Ann,Bo,Notes|10,3,2 spills|14,-8,total disaster", TWO_HANDS),
        ('Ann,Bo,Notes|10,3,"one|two"|14,-8,', TWO_HANDS),
        ("Ann,Bo,Story|-,-,|10,3,2 spills|14,-8,close", TWO_HANDS),
        ("Ann,Bo,Mood|10,3,average|14,-8,total", TWO_HANDS),
        ("Date,Ann,Bo|2025-03-14,10,3|,14,-8|Game 2,,|,5,6", [*TWO_HANDS, "Ann 5, Bo 6"]),
        ("hand,name,lake,Cards left,Nertz bonus|1,Ann,14,0,10|1,Bo,1,3,|1,Winner,14,0,10", TWO_HANDS),
        ("Ann,Bo,Cy|10,3,-|14,-8,away", TWO_HANDS),
        ("Sum,Total Chaos|10,3|14,-8", ["Sum 24, Total Chaos -5"]),
        ("Round,Ann,Bo|Round 1,10,3|Round 2,14,-8|Round 1,5,6", [*TWO_HANDS, "Ann 5, Bo 6"]),
        ("Date,Ann,Bo|2025-03-14,,|,10,3|,14,-8|2025-03-15,,|,5,6", [*TWO_HANDS, "Ann 5, Bo 6"]),
        ("Date,Ann,Bo|2025-03-14 23:50,10,3|2025-03-15 00:10,14,-8", TWO_HANDS),
        ("Date,Time,Ann,Bo|2025-03-14,11:50 PM,10,3|2025-03-15,12:10 AM,14,-8", TWO_HANDS),
        ("Date,Hand,Ann,Bo|2025-03-14,1,10,3|2025-03-15,2,14,-8", TWO_HANDS),
        ("Game,Date,Ann,Bo|7,2025-03-14,10,3|7,2025-03-15,14,-8", TWO_HANDS),
        (
            "game,date,hand,name,score|1,2025-03-14,1,Ann,10|,,,Bo,3|1,2025-03-15,2,Ann,14|,,,Bo,-8",
            TWO_HANDS,
        ),
        (
            "game,date,hand,name,score|1,2025-03-14,1,Ann,24|,,,Bo,-5|1,2025-03-15,1,Ann,5|,,,Bo,6",
            [*TWO_HANDS, "Ann 5, Bo 6"],
        ),
        ("Hand,Name,Middle,Nertz left|1,Ann,9,2|1,Bo,14,0", ["Ann 5, Bo 14"]),
        ("hand,name,lake,nertz_left,bonus,penalty|1,Ann,9,2,,10|1,Bo,14,0,10,|2,Bo,0,0,,-3", ["Ann -5, Bo 21"]),
        ("hand,name,lake,nertz_left,score,bonus|1,Ann,9,0,9,10|1,Bo,14,0,24,10", ["Ann 19, Bo 24"]),
        ("hand,name,card_points,bonus|1,Ann,9,10|1,Bo,14,", ["Ann 19, Bo 14"]),
        ("hand,name,score|1,Ann,24|1,Bo,-5|1,Subtotal,19|,Ann Total,24|,Total for Bo,-5", TWO_HANDS),
        ("hand,name,score|1,Ann,24|1,Bo,-5|1,Sum,19", TWO_HANDS),
        ("hand,name,score|1,Ann,24|1,Sum,-5|1,Total Chaos,2", ["Ann 24, Sum -5, Total Chaos 2"]),
    ],
)
def test_a_sheet_as_people_keep_it_gives_these_games(session, take, rows, games):
    take(rows.replace("|", "\n"))
    seats = ([f"{seat.players[0]} {seat.total}" for seat in game.seats] for game in session.snapshot.summaries())
    assert sorted(map(", ".join, seats)) == games


def test_a_mangled_sheet_is_read_or_refused_in_a_line(take, mangled):
    rng, refusals = random.Random(0), []
    for text in [SHEET, USUAL] * 100:
        try:
            take(mangled(text.replace(",", " , "), rng), dry_run=True)
        except InputError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < 200
    assert not [line for line in refusals if "\n" in line]


def test_the_leader_wins_though_she_left_before_the_last_hand(take):
    assert take("Ann,Bo,Cy\n40,3,1\n,4,2").lines()[-1].endswith("won by Ann.")


@pytest.mark.parametrize(
    ("names", "encoding"), [("José;Søren", "mac-roman"), ("Paweł;Jiří", "cp1250"), ("José;Søren", "cp1252")]
)
def test_excels_plain_csv_keeps_its_names_and_says_what_to_do_if_not(take, names, encoding):
    imported = take(f"{names}\r\n10;3\r\n14;-8\r\n", encoding)
    assert imported.people == names.split(";")
    assert "CSV UTF-8" in imported.notes[0]


def test_house_rules_allow_other_scores(session, scripted, take):
    scripted(session).do(ChooseRules, base="casual", settings={"lake_card": 10, "nertz_pile": 31})
    take("hand,name,score,nertz_left\n1,Ann,300,0\n1,Bo,-62,31")
    assert [seat.total for seat in session.snapshot.summaries()[0].seats] == [300, -62]


def test_a_sheets_rules_never_come_to_the_table(session, scripted, take):
    take("Ann,Bo,Finished\n10,3,no")
    with pytest.raises(InputError, match="score sheet"):
        scripted(session, session.snapshot.played()[0].id).do(ContinueGame)
    scripted(session).do(NextGame)
    assert session.current.rules.name == "casual"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (dated("03/04/2025", "05/04/2025"), "line 2: the date '03/04/2025' could have the day or the month first"),
        (dated("March", "April"), "line 2: the date 'March' is not a day"),
        (SHEET.replace(",12,", ",1.2,"), "line 5: score is '1.2'"),
        (SHEET.replace(",12,", ",,"), "line 5: there is no score"),
        (SHEET.replace(",2,Zoë", ",1,Zoë"), "line 5: Zoë has a second score in hand 1"),
        (SHEET.replace('"Lee, Jr"', "Lee, Jr"), "line 7: it has more cells"),
        (SHEET.replace("Zoë", "Bo"), "line 3: 'Bo' has more than two players, or one who has another seat"),
        (SHEET.replace("Zoë", "Z" * 25), "line 3: 'Z+' is no name"),
        (SHEET.replace("2,2025", "n/a,2025", 1), "line 6: no one else is in this game"),
        (dated("25-03-14", "25-04-02"), "line 2: the date '25-03-14' could have the day or the year first"),
        (dated("250314", "250402"), "line 2: the date '250314' is not a day"),
        (dated("14 March", "2 April"), "line 2: the date '14 March' lacks"),
        (SHEET.replace(",12,", ",300,"), "line 5: score is '300'; give a whole number from -36 to 62"),
        ("Ann,Bo\n-90,3", "line 2: the score of Ann is '-90'"),
        ("hand,name,score,nertz_left\n1,Ann,5,31\n1,Bo,3,0", "line 2: nertz_left is '31'"),
        ("hand,name,lake,nertz_left\n1,Ann,50,5\n1,Bo,3,0", "line 2: lake is '50'"),
        ("hand,name,score,bonus\n1,Ann,15,10\n1,Bo,3,", "line 2: the bonus or penalty may or may not be"),
        ('Ann,Bo,Notes\n10,3,"oops\n14,-8,\n', "line 2: a quotation mark is not closed"),
        ('Ann,Bo,Notes\n10,3,"oops\n14,-8,by 2"\n5,6,', "line 2: a quotation mark is not closed"),
        (USUAL.replace("14,-8", "l4,-8"), "line 3: the score of Ann is 'l4'"),
        (USUAL.replace("4/14", "4/12"), "line 2: the date '10/8/2023' could have the day or the month first"),
        (USUAL.replace("Cy", "ann"), "line 1: two columns give 'ann'"),
        (",R1,R2\nAnn,10,14\nBo,3,-8", "line 1: the column 'R1' looks like hands"),
        ("Name,One,Two\nAnn,10,14\nBo,3,-8", "line 1: no column is headed score"),
        ("Runde,Ann,Bo\n1,10,3\n2,14,-8\n3,5,6", "line 1: the column 'Runde' looks like hands"),
        ("Ann lake,Ann left,Bo lake,Bo left\n10,3,14,0", "line 1: the column 'Ann lake' is no player"),
        ("Ann,Bo,Bonus\n10,3,10", "line 1: the column 'Bonus' is no player"),
        ("Hand,Ann,Bo\n1,10,3\nTotal,10,3\n,5,6", "line 4: the evening goes on below a total"),
        ("Game,Date,Ann,Bo\n1,2025-03-14,10,3\n1,2025-03-15,14,-8", "line 3: the game above may go on"),
        ("Month,Year,Ann,Bo\n3,2025,10,3", "line 1: no column has the whole date"),
        ("Ann,Bo\nten,three", "no row has the headings"),
        ("", "no row has the headings"),
    ],
)
def test_a_fault_names_the_file_and_the_line_and_changes_nothing(session, take, text, cause):
    before = session.snapshot
    with pytest.raises(InputError, match=f"^scores.csv: {cause}"):
        take(text)
    assert session.snapshot is before
