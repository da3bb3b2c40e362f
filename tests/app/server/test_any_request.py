"""Requests that Schemathesis draws from the OpenAPI document, valid and not: none may cause a fault."""

import logging
import os
from collections import Counter
from itertools import count

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

EXAMPLES = int(os.environ.get("NERTZCAM_TEST_EXAMPLES", "6"))  # For each route, valid and not. Raise it to search on.

# These open a device, a file, a connection or a port, which nothing random may choose.
LEFT_OUT = {
    "PUT /api/private/camera",
    "PUT /api/private/camera/certificate",
    "GET /api/private/camera/webcams/picture",
    "PUT /api/private/settings/sharing",
}
_IDS = count()
_SEATS = {"seat", "seats", "rival", "by", "callers", "ayes", "noes", "winner", "loser"}


def recorded(server, *_):
    return server.session.snapshot.recordings()[0]


def live(server, scripted, demo_scored):
    game = scripted.start(server.session, ["", ""])
    game.see(demo_scored.hand)
    return game


def within_game(value, key=None):
    """Name a hand and seats that the game has, or most requests would get no further than that check."""
    if isinstance(value, dict):
        return {key: within_game(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [within_game(item, key) for item in value]
    return 1 if key in ("hand", "number") else value % 2 if key in _SEATS and isinstance(value, int) else value


def pin(case, game_id):
    """Nothing random names a file, and the length of a body is the client's to state."""
    pinned = {"game_id": game_id, "name": "a.mp4"}
    case.path_parameters = {key: pinned.get(key, value) for key, value in case.path_parameters.items()}
    case.query = {key: pinned.get(key, value) for key, value in case.query.items()}
    if isinstance(case.body, dict) and "game" in case.body:
        # The game must outlast the search, and commands are told apart by their identities.
        case.body |= {"game": "another" if case.body.get("kind") == "delete_game" else game_id, "id": str(next(_IDS))}
    case.headers = {key: value for key, value in case.headers.items() if key.lower() != "content-length"}


@pytest.mark.slow
@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("game", [recorded, live])
@pytest.mark.usefixtures("no_rate_limit")
def test_no_request_causes_a_fault(analysed, server, connect, scripted, demo_scored, game, monkeypatch, caplog):
    monkeypatch.setattr(logging.getLogger("uvicorn"), "propagate", True)
    server.sharing.addresses = list
    schema = schemathesis.openapi.from_dict(connect(server.url).get("/openapi.json").json())
    operations = {found.ok().label: found.ok() for found in schema.get_all_operations()}
    assert operations.keys() >= LEFT_OUT
    game_id, statuses = game(server, scripted, demo_scored).id, Counter()

    search = settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],  # A failure cannot be shrunk, since each request changes the game.
        suppress_health_check=list(HealthCheck),
    )

    def ask_once(operation, mode, session, data):
        case = data.draw(operation.as_strategy(mode))
        if mode is GenerationMode.POSITIVE and data.draw(st.booleans() | st.just(True)):
            case.path_parameters, case.query, case.body = within_game([case.path_parameters, case.query, case.body])
        pin(case, game_id)
        response = case.call(server.url, session, timeout=120)
        case.validate_response(response, [not_a_server_error, status_code_conformance, response_schema_conformance])
        statuses[response.status_code] += 1

    ask = search(given(st.data())(ask_once))
    with requests.Session() as session:
        session.trust_env = False
        # What deletes goes last.
        for label in sorted(operations.keys() - LEFT_OUT, key=lambda it: (it.startswith("DELETE"), -len(it), it)):
            operation = operations[label]
            takes_more = operation.body or operation.query or len(operation.path_parameters) > 1
            for mode in GenerationMode if takes_more else [GenerationMode.POSITIVE]:
                ask(operation, mode, session)
        # One route takes every kind of command, so it is searched for longer.
        many = settings(search, max_examples=10 * EXAMPLES)
        many(given(st.data())(ask_once))(operations["POST /api/private/commands"], GenerationMode.POSITIVE, session)
    assert statuses.keys() >= {200, 204, 400, 422}
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
