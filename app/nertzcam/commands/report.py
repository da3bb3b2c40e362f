"""`nertzcam report`: a recorded game as one page."""

from pathlib import Path
from typing import Annotated

import typer

from nertz_engine import InputError, load_rules
from nertzcam.commands.options import Force, OtherRules, Videos
from nertzcam.commands.outputs import check_outputs, write_whole
from nertzcam.household.home import home


def report(
    videos: Videos,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="Where to write the page.")],
    rules: OtherRules = None,
    accusations: Annotated[bool, typer.Option("--accusations", help="Include those that no one has ruled on.")] = False,
    force: Force = False,
) -> None:
    """Write a recorded game, with any rulings made on it, as one self-contained HTML page."""
    from nertzcam.household.decks import open_recognizer
    from nertzcam.output.progress import progress, warn
    from nertzcam.review.html_report import html_report
    from nertzcam.review.library import open_game
    from nertzcam.review.scan import RecordingScan
    from nertzcam.session import Session
    from nertzcam.session.rules import judge_recording_by

    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output} does not name a page; end it with .html.")
    check_outputs([output], force, videos)
    chosen = load_rules(rules) if rules else None
    with Session(home()) as session, progress("Watching") as watched:
        game_id = open_game(session, videos).id
        if chosen:
            session.write(judge_recording_by, game_id, chosen)
        scan: RecordingScan = RecordingScan(session, game_id, open_recognizer(), lambda: watched(scan.share_done))
        scan.run()
        if not (game := session.game(game_id)).hands:
            troubles = (part.trouble for part in game.record.parts if part.trouble)
            raise InputError(next(troubles, f"No hand of Nertz was seen in {videos[0]}; give a whole game."))
        write_whole(output, html_report(session, game, accusations).encode())
    warn(*(part.warning for part in game.record.parts if part.warning))
