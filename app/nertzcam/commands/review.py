"""`nertzcam review`: settle disputes from a recording."""

from pathlib import Path
from typing import Annotated

import typer

from nertz_engine import load_rules
from nertzcam.household.home import home

VideoArguments = Annotated[
    list[Path], typer.Argument(metavar="VIDEO...", help="A recording, or its several files in order.", readable=False)
]
RulesOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE", help="casual, nna or a house rules file.", show_default="as last time, or casual"
    ),
]


def review(
    videos: VideoArguments,
    rules: RulesOption = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 8765, or any that is free.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
) -> None:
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
