"""The host's tally of how often the camera's counts stood."""

from dataclasses import replace

from nertzcam.record import Stage
from nertzcam.record.changes import Corrected, Ruled, SeenPlay
from nertzcam.session.draft import Draft

PLAYS = """
deal 0 river 9C 8D 2S KH
deal 1 river 4C 5C 6C 7C
1 0 AH nertz to L0
2 1 2H nertz to L0
3 0 3H waste to L0
9 0 10H nertz to behind R1
30 1 call doubtful
count 1 nertz 0 lake_between 1 1
"""
SURE = f"{PLAYS}count 0 lake_between 2 2 nertz_between 11 11"
DOUBTED = f"{PLAYS}count 0 lake_between 2 3 nertz_between 11 11"


def test_each_seat_of_each_watched_hand_is_tallied_with_its_evening(server, host, scripted):
    def tally():
        return host.get(f"games/{game.id}/tally").json()

    game = scripted.start(server.session)
    game.see(SURE)
    server.session.write(Draft.put, replace(game.now.record, started=game.now.record.started - 86_400))
    scripted.start(server.session, demo=True).see(SURE)
    scripted.start(server.session).see(SURE)
    game = scripted.start(server.session)
    game.see(SURE)
    game.see(DOUBTED)
    game.see(SURE, Stage.CUT)
    game.type_in((9, 0), (4, 2))
    game.decide(Ruled(t=9, seat=0, foul="slide_under", card="10H", remedy="return"))
    assert tally() == {"stood": 5, "in_doubt": 1}
    game.count(0, hand=2, lake=3)
    assert tally() == {"stood": 5, "corrected": 1}
    game.decide(Corrected(play=SeenPlay(t=3, place=0, card="3H"), truth=None))
    assert tally() == {"stood": 4, "corrected": 2}
    game.undo()
    assert tally() == {"stood": 5, "corrected": 1}
