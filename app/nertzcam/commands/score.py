"""`nertzcam score`: score a recording."""

import json
from pathlib import Path
from typing import Annotated

import typer

from nertz_engine import judge_game, load_rules, write_game
from nertzcam.commands.options import AsJson, Force, OverlayFile, RulesName, Videos
from nertzcam.commands.outputs import check_outputs, write_whole
from nertzcam.output.game_json import report


def score(
    videos: Videos,
    rules: RulesName = "casual",
    as_json: AsJson = False,
    answers: Annotated[
        Path | None, typer.Option(help="Answers to the questions, as in `hand 1 seat 0 lake 13`.", readable=False)
    ] = None,
    log: Annotated[Path | None, typer.Option(help="Also write the game here, in the notation.")] = None,
    overlay: OverlayFile = None,
    force: Force = False,
) -> None:
    """Score a recorded game, and flag its fouls."""
    from nertz_vision.inference import Referee
    from nertz_vision.media import Recording, chapters_of
    from nertz_vision.sightings import LIKELY_WORD, Sighting, Word
    from nertzcam.household.decks import open_recognizer
    from nertzcam.output.progress import progress, warn
    from nertzcam.output.scoreboard import print_scoreboard
    from nertzcam.recordings.answers import AnswerSheet, answered, read_answers
    from nertzcam.recordings.overlay import draw_game, overlaid
    from nertzcam.recordings.watching import watch

    check_outputs([log, overlay], force, [*videos, Path(rules), answers])
    referee = Referee(load_rules(rules))
    sheet = read_answers(answers) if answers else AnswerSheet()
    for (hand, seat), answer in sheet.seats.items():
        referee.tell(hand, seat, answer)
    with Recording(chapters_of(videos)) as recording, overlaid(recording, referee.tracker, overlay) as drawing:
        heard = []

        def note(sighting: Sighting) -> None:
            if isinstance(sighting, Word) and sighting.chance >= LIKELY_WORD:
                heard.append(sighting.t)
            if drawing:
                drawing.note(sighting)

        with progress("Watching", recording.duration) as reached:
            game = answered(watch(recording, referee, open_recognizer(), reached, note), sheet)
        result = judge_game(game)
        if drawing:
            drawing.write(lambda picture, t: draw_game(picture, t, result))
    if log:
        write_whole(log, write_game(game).encode())
    warn(*recording.warnings)
    if as_json:
        print(json.dumps(report(result, heard)))
    else:
        print_scoreboard(result)
