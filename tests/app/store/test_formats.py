"""Each fixture was written by the release that had its format, and holds the summaries which that release showed."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from nertz_engine import InputError
from nertzcam.record import Stage
from nertzcam.record.game import Video
from nertzcam.review.log_lines import log_lines
from nertzcam.review.timeline import Timeline
from nertzcam.session import Session
from nertzcam.session.people import EditPerson
from nertzcam.store.statistics.listing import listing_of
from nertzcam.store.statistics.player_records import standings

FIXTURES = Path(__file__).parent / "fixtures"
LIVE, DISPUTED = FIXTURES / "format-1.sql", FIXTURES / "format-1-disputed.sql"
RECORDED = FIXTURES.parents[1] / "review" / "fixtures" / "format-1.sql"


def restore(home, fixture, damage=""):
    home.mkdir()
    with closing(sqlite3.connect(home / "games.sqlite")) as connection:
        connection.executescript(fixture.read_text(encoding="utf-8") + damage)


def column(home, query):
    with closing(sqlite3.connect(home / "games.sqlite")) as connection:
        return [value for (value,) in connection.execute(query)]


def judged_summaries(session):
    games = (session.game(summary.id) for summary in session.snapshot.summaries())
    return [listing_of(game).named(game.roster).model_dump(mode="json") for game in games]


@pytest.mark.parametrize("fixture", [LIVE, RECORDED, DISPUTED], ids=["live", "recorded", "disputed"])
def test_format_1_opens_with_the_same_scores_and_players(home, fixture, start_server, connect):
    restore(home, fixture)
    shown = [json.loads(summary) for summary in column(home, "SELECT summary FROM games ORDER BY started DESC")]
    for _ in ("migrated", "opened again"):
        server = start_server()
        assert connect(server.url).get("/api/v1/games").json() == shown
        assert judged_summaries(server.session) == shown


def test_format_1_keeps_its_preferences_videos_and_hand_in_play(home):
    restore(home, LIVE)
    with Session(home) as session:
        record, preferences = session.game("3ba9d21b8106").record, session.snapshot.preferences
        assert [hand.stage for hand in record.hands] == [Stage.OVER, Stage.OVER, Stage.CUT]
        assert record.videos == (Video(1, "hand-80135daca3ba.mp4", 0.4),)
        assert (preferences.options.hold_flags, preferences.camera.address) == (True, "USB Camera")
        assert [seat.players for seat in session.current.seats] == [("Ann",), ("Bo", "Cy")]


def test_the_names_in_format_1_become_people_whose_records_outlast_a_new_name(home, scripted):
    restore(home, DISPUTED, "UPDATE games SET heading = replace(heading, 'Ann', 'ANN') WHERE rowid = 1;")
    shown = [json.loads(summary) for summary in column(home, "SELECT summary FROM games WHERE NOT demo")]
    names = [name for summary in shown for seat in summary["seats"] for name in seat["players"]]
    with Session(home) as session:
        (ann,) = session.snapshot.roster.named("ann")
        scripted(session).do(EditPerson, person=ann.id, name="Annie")
    with Session(home) as session:
        records = standings(session.snapshot.played(), session.snapshot.roster).values()
        assert {record.name: record.games for record in records} == Counter(n.replace("Ann", "Annie") for n in names)


def test_a_review_in_format_1_keeps_its_evidence_and_its_changes_can_be_undone(home, scripted):
    restore(home, RECORDED)
    with Session(home) as session:
        (listing,) = session.snapshot.recordings()
        assert (listing.parts[0].title, listing.parts[0].gaps()) == ("game.mp4", [])
        game = scripted(session, listing.id)
        moments = Timeline(game.now, game.now.hands[0], None).moments()
        assert {moment.kind for moment in moments if moment.focus} >= {"flag", "play", "race"}
        assert [line.effect for line in log_lines(game.now)] == ["stands", "undone", *["stands"] * 5]
        game.undo(4)
        assert game.totals == [-19, 0]


def test_one_damaged_game_in_format_1_does_not_shut_out_the_rest(home):
    restore(home, DISPUTED, "UPDATE hands SET notation = 'nonsense' WHERE rowid = 1;")
    ((damaged,), changes) = column(home, "SELECT game FROM hands WHERE rowid = 1"), column(home, "SELECT 1 FROM said")
    with Session(home) as session:
        with pytest.raises(InputError, match="is damaged"):
            session.game(damaged)
        others = [summary.id for summary in session.snapshot.summaries() if summary.id != damaged]
        assert len([session.game(game_id) for game_id in others]) == 8
    assert column(home, "SELECT 1 FROM log") == changes


def test_a_migration_that_fails_leaves_format_1_as_it_was(home):
    restore(home, LIVE, "UPDATE preferences SET json = 'nonsense';")
    schema = column(home, "SELECT sql FROM sqlite_master")
    with pytest.raises(InputError, match="is damaged"):
        Session(home)
    assert (column(home, "SELECT sql FROM sqlite_master"), column(home, "PRAGMA user_version")) == (schema, [1])


@pytest.mark.parametrize(("version", "people"), [(2, "Ann Bo Cy Ed"), (3, "Ann Bo Cy")])
def test_later_formats_open_with_the_same_scores_and_players(home, version, people):
    restore(home, FIXTURES / f"format-{version}.sql")
    listings = column(home, "SELECT listing FROM games ORDER BY started DESC")
    shown = [summary for listing in listings if (summary := json.loads(listing)["summary"])["seats"]]
    with Session(home) as session:
        assert judged_summaries(session) == shown
        assert [person.name for person in session.snapshot.roster.people] == people.split()
    assert column(home, "PRAGMA user_version") == [3]


def test_what_format_2_kept_from_format_1_keeps_its_scores(home):
    """It has a question with no topic, a count that could settle another, a vote by the accused, and no call."""
    restore(home, FIXTURES / "format-2-from-1.sql")
    (shown,) = [json.loads(listing)["summary"] for listing in column(home, "SELECT listing FROM games")]
    for _ in ("migrated", "opened again"):
        with Session(home) as session:
            assert judged_summaries(session) == [shown]
            asked = [[(one.seat, one.topic) for one in hand.questions] for hand in session.game(shown["id"]).hands]
            assert asked == [[(1, "lake")], [], []]


def test_the_lists_of_games_in_format_2_come_to_show_what_the_games_do(home):
    restore(home, FIXTURES / "format-2.sql", "UPDATE games SET listing = json_set(listing, '$.summary.winner', 7);")
    with Session(home) as session:
        assert [summary.model_dump(mode="json") for summary in session.snapshot.summaries()] == judged_summaries(
            session
        )
