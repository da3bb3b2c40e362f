"""A game as one page that needs nothing else: its scores, its disputes with their pictures, and every play."""

import base64
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nertz_engine import HandResult
from nertzcam.record import JudgedGame
from nertzcam.record.wording import clock
from nertzcam.review.focus import ASPECT, jpeg, view
from nertzcam.review.footage import Footage, segments_of
from nertzcam.review.log_lines import log_lines
from nertzcam.review.moments import Moment
from nertzcam.review.scrubber_pool import ScrubberPool
from nertzcam.review.timeline import Timeline
from nertzcam.session import Session

_HERE = Path(__file__).parent
_STILL = 480, round(480 / ASPECT)
_MOST_PICTURED = 60  # About 5 MB, which a messenger will still carry.


@dataclass(frozen=True)
class _Hand:
    number: int
    result: HandResult
    origin: float
    """Where its video starts, which is what times are counted from."""
    moments: list[Moment]
    stills: dict[str, list[str]]


def html_report(session: Session, game: JudgedGame, open_accusations: bool = False) -> str:
    """The game as an HTML page.

    It goes to people who were not there, so an accusation that no one has ruled on is left out unless asked for.
    """
    result = game.result
    room = _MOST_PICTURED
    hands = []
    with closing(ScrubberPool()) as scrubbers:
        for number, judged in enumerate(result.hands, 1):
            hands.append(_hand(game, number, judged, Footage(segments_of(session, game, number), scrubbers), room))
            room -= len(hands[-1].stills)
    parts = game.record.parts
    scored = {score.seat for hand in result.hands for score in hand.scores}
    pages = Environment(
        loader=FileSystemLoader([_HERE, _HERE.parent / "pages" / "css"]), autoescape=True, undefined=StrictUndefined
    )
    return pages.get_template("report.html").render(
        title=", ".join(part.title for part in parts) or f"{datetime.fromtimestamp(game.record.started):%d %B %Y}",
        warnings=[part.warning for part in parts if part.warning],
        unwatched=any(part.gaps() for part in parts),
        result=result,
        standings=[standing for standing in result.standings if standing.seat in scored],
        rules=game.rules,
        words=game.words,
        hands=hands,
        log=log_lines(game, open_accusations),
        open_accusations=open_accusations,
        clock=clock,
    )


def _hand(game: JudgedGame, number: int, result: HandResult, footage: Footage, room: int) -> _Hand:
    segment = footage.segment_at(result.hand.start + 1) if footage.segments else None
    moments = Timeline(game, game.hands[number - 1], segment.size if segment else None).moments()
    disputes = [moment for moment in moments if segment and (moment.kind == "flag" or moment.finish)][:room]
    stills = {moment.key: [_still(footage, moment, t) for t in moment.stills or ()] for moment in disputes}
    return _Hand(number, result, segment.start if segment else result.hand.start, moments, stills)


def _still(footage: Footage, moment: Moment, t: float) -> str:
    return base64.b64encode(jpeg(view(footage.frame_at(t), moment.focus, _STILL, moment.ring), 75)).decode()
