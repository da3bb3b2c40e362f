"""`nertzcam review`: settle disputes from a recording."""

from nertz_engine import load_rules
from nertzcam.commands.options import NoBrowser, OtherRules, Port, Videos
from nertzcam.household.home import home


def review(videos: Videos, rules: OtherRules = None, port: Port = None, no_browser: NoBrowser = False) -> None:
    """Open a recording in the browser, to look at any play and rule on it."""
    from nertzcam.review.library import open_game
    from nertzcam.server.serving import serving, stay_open
    from nertzcam.session.rules import judge_recording_by

    chosen = load_rules(rules) if rules else None
    with serving(home(), port) as server:
        game_id = open_game(server.session, videos).id
        if chosen:
            server.session.write(judge_recording_by, game_id, chosen)
        server.reviews.start(game_id)
        stay_open(f"{server.url}/#/review/{game_id}", browser=not no_browser)
    server.session.check_saved()
    print(f"Stopped. The analysis and the rulings are saved in {home()}.")
