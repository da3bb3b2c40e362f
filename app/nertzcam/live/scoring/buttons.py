"""Tell the referee what people have pressed and counted."""

from collections.abc import Callable

from nertz_vision.inference import Answer, Referee
from nertzcam.live.scoring.watched_hand import WatchedHand
from nertzcam.session.buttons import ENDINGS, Button


def press(referee: Referee, watched: WatchedHand, button: Button, t: float, update: Callable[[], None]) -> None:
    progress = watched.progress
    if button in ENDINGS and not progress.is_over:
        progress.played_until = t
    if button == "pause":
        progress.pause(t)
    elif button == "resume":
        play_on(referee, watched, t)
    elif button == "end":
        update()
        progress.end(t)
    elif not progress.is_stopped:  # Half the table may press it at once.
        referee.call(progress.call_t if progress.is_over else t)
        progress.stop(t)
    update()


def play_on(referee: Referee, watched: WatchedHand, t: float) -> None:
    referee.call(None)
    watched.progress.resume(t)
    watched.report_stage(watched.stage)


def pass_on_answers(referee: Referee, in_play: WatchedHand | None, swept: WatchedHand | None, now: float) -> bool:
    """True if the referee has learned anything."""
    is_running = in_play and not (in_play.progress.is_stopped or in_play.is_catching_up)
    if in_play and is_running and (hand := in_play.judged) and hand.answers:
        referee.call(in_play.progress.call_t)  # People who count their cards agree that the hand is over.
        in_play.progress.stop(now)
    stale = [watched for watched in (in_play, swept) if watched and watched.answers() != watched.told]
    for watched in stale:
        watched.told = watched.answers()
        for row in watched.place_of:
            referee.tell(watched.index, row, watched.told.get(row, Answer()))
    return bool(stale)
