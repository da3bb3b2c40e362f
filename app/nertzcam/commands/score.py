"""`nertzcam score`: score a recording."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from nertz_engine import judge_game, load_rules, write_game
from nertzcam.commands.outputs import Force, check_outputs, write_whole
from nertzcam.commands.review import VideoArguments
from nertzcam.output.game_json import report


def score(
    videos: VideoArguments,
    rules: Annotated[str, typer.Option(metavar="NAME|FILE", help="casual, nna or a house rules file.")] = "casual",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    answers: Annotated[
        Path | None, typer.Option(help="Answers to the questions, as in `hand 1 seat 0 lake 13`.", readable=False)
    ] = None,
    log: Annotated[Path | None, typer.Option(help="Also write the game here, in the notation.")] = None,
    overlay: Annotated[Path | None, typer.Option(help="Also write a video of what was seen.")] = None,
    force: Force = False,
) -> None:
    """Score a recorded game, and flag its fouls."""
    from nertz_vision.inference import Referee
    from nertz_vision.media import Recording, VideoWriter, chapters_of
    from nertz_vision.sightings import LIKELY_WORD, Sighting, Word
    from nertzcam.household.decks import open_recognizer
    from nertzcam.output.progress import progress_bar, warn
    from nertzcam.output.scoreboard import print_scoreboard
    from nertzcam.recordings.answers import AnswerSheet, answered, read_answers
    from nertzcam.recordings.overlay import Overlay, draw_game
    from nertzcam.recordings.watching import watch

    check_outputs([log, overlay], force, [*videos, Path(rules), answers])
    referee = Referee(load_rules(rules))
    sheet = read_answers(answers) if answers else AnswerSheet()
    for (hand, seat), answer in sheet.seats.items():
        referee.tell(hand, seat, answer)
    with Recording(chapters_of(videos)) as recording, ExitStack() as outputs, progress_bar() as bar:
        writer = overlay and outputs.enter_context(VideoWriter(overlay, recording.size))
        drawing = Overlay(referee.tracker)
        task = bar.add_task("Watching", total=recording.duration)
        heard = []

        def note(sighting: Sighting) -> None:
            if isinstance(sighting, Word) and sighting.chance >= LIKELY_WORD:
                heard.append(sighting.t)
            if writer:
                drawing.note(sighting)

        game = watch(recording, referee, open_recognizer(), lambda t: bar.update(task, completed=t), note)
        game = answered(game, sheet)
        result = judge_game(game)
        if writer:
            for t in drawing.write(recording.chapters, writer, lambda picture, t: draw_game(picture, t, result)):
                bar.update(task, completed=t, description="Drawing")
    if log:
        write_whole(log, write_game(game).encode())
    for warning in recording.warnings:
        warn(warning)
    if as_json:
        print(json.dumps(report(result, heard)))
    else:
        print_scoreboard(result)
