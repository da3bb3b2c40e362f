"""`nertzcam clip`: a short video of one moment."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nertz_engine import InputError
from nertzcam.commands.options import Force
from nertzcam.commands.outputs import check_outputs
from nertzcam.household.home import home

if TYPE_CHECKING:
    from nertzcam.review.clip import ClipSubject
    from nertzcam.review.footage import Segment


def clip(
    video: Annotated[Path, typer.Argument(help="A recording of the table.", readable=False)],
    at: Annotated[float, typer.Option(metavar="SECONDS", min=0, help="The moment, from the first frame.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.mp4", help="Where to write the clip.")],
    caption: Annotated[
        str | None, typer.Option(help="A line to show under the picture.", show_default="the play, once reviewed")
    ] = None,
    force: Force = False,
) -> None:
    """Cut a short captioned H.264 clip of one moment, ready to send."""
    from nertzcam.review.clip import ClipSubject, write_clip
    from nertzcam.review.footage import Footage, segment_of

    check_outputs([output], force, [video])
    segment = segment_of(video)
    subject = _play_at(segment, at) or ClipSubject(video.name)
    if caption:
        subject = ClipSubject(caption, focus=subject.focus, ring=subject.ring)
    write_clip(Footage([segment]), at, output, subject)


def _play_at(segment: "Segment", t: float) -> "ClipSubject | None":
    """The play at that time, if an earlier review found one. A clip never waits for an analysis."""
    from nertzcam.output.progress import warn
    from nertzcam.review.clip import ClipSubject, nearest
    from nertzcam.review.fonts import with_writable_names
    from nertzcam.review.library import describe
    from nertzcam.review.timeline import Timeline
    from nertzcam.session import Session
    from nertzcam.session.recordings import find_part

    if not home().exists():
        return None
    try:
        with Session(home()) as session:
            if not (found := find_part(session.snapshot, describe(segment.path, segment.path.name))):
                return None
            game, part = session.game(found[0]), found[1]
    except InputError as error:
        warn(f"The caption cannot name the play. {error}")
        return None
    if not (game.spans and (hand := game.hand(game.spans.hand_at(part.start + t)))):
        return None
    timeline = Timeline(with_writable_names(game), hand, segment.size)
    moment = nearest(timeline.moments(), part.start + t)
    return ClipSubject.of(moment, timeline.words) if moment else None
