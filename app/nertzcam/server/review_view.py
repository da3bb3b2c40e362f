"""A game under review, as the pages show it."""

from collections.abc import Sequence

from pydantic import BaseModel

from nertz_engine import Foul
from nertz_engine.verdicts import sentence
from nertzcam.record import JudgedGame, JudgedHand, Stage
from nertzcam.review.focus import Focus
from nertzcam.review.footage import Segment
from nertzcam.review.log_lines import LogLine, log_lines
from nertzcam.review.moments import Moment
from nertzcam.review.service import ReviewService, ScanProgress
from nertzcam.review.tables import TableState, table_states
from nertzcam.review.timeline import Timeline
from nertzcam.server.game_view import GameView, view_game
from nertzcam.session import NotFoundError
from nertzcam.store.statistics.listing import Listing


class RecordingView(BaseModel):
    id: str
    titles: list[str]
    hands: int
    progress: ScanProgress
    troubles: list[str]


class ReviewView(BaseModel):
    """A game under review.

    `revision` changes whenever a `HandDetail` may have. `recording` is None for a game that was played live.
    """

    revision: int
    game: GameView
    recording: RecordingView | None
    segments: Sequence[Segment]
    places: list[tuple[float, float] | None]
    changes: list[LogLine]
    fouls: dict[Foul, str]


class HandDetail(BaseModel):
    number: int
    moments: list[Moment]
    tables: list[TableState]
    seats: dict[int, Focus | None]
    lake: dict[int, Focus | None]


def view_review(reviews: ReviewService, game: JudgedGame, number: int) -> ReviewView:
    snapshot = reviews.session.snapshot
    listing = snapshot.listings.get(game.id)
    return ReviewView(
        revision=game.revision,
        game=view_game(game, snapshot.preferences.options.hold_flags),
        recording=view_recording(reviews, listing) if listing and listing.parts else None,
        segments=reviews.footage(game, number).segments,
        places=[seat.at for seat in game.seats],
        changes=log_lines(game),
        fouls={foul: sentence(game.words.say(foul.label)) for foul in Foul},
    )


def view_recording(reviews: ReviewService, listing: Listing) -> RecordingView:
    troubles = []
    for part in listing.parts:
        has_no_hand = not part.gaps() and not any(0 <= start - part.start <= part.seconds for start in listing.found)
        lost = f"{part.title} is no longer where it was; open it again to see its video."
        troubles += [part.warning, part.trouble if has_no_hand else None, None if part.path.exists() else lost]
    return RecordingView(
        id=listing.id,
        titles=[part.title for part in listing.parts],
        hands=len(listing.found),
        progress=reviews.progress(listing.id),
        troubles=list(filter(None, troubles)),
    )


def view_hand(reviews: ReviewService, game: JudgedGame, number: int) -> HandDetail:
    hand = hand_numbered(game, number)
    segments = reviews.footage(game, number).segments
    timeline = Timeline(game, hand, segments[0].size if segments else None)
    moments = timeline.moments()
    if reviews.session.snapshot.preferences.options.hold_flags and hand.stage is Stage.PLAYING:
        moments = [moment.model_copy(update={"text": ""}) for moment in moments if not moment.charge]
    tables = list(table_states(hand.result, hand.rules))
    return HandDetail(
        number=number,
        moments=moments,
        tables=tables,
        seats={seat: timeline.locator.seat(seat) for seat in hand.seats},
        lake={pile: timeline.locator.lake(pile) for table in tables for pile in table.lake},
    )


def hand_numbered(game: JudgedGame, number: int) -> JudgedHand:
    if not 0 < number <= len(game.hands):
        raise NotFoundError(f"This game has no hand {number}; reload the page.")
    return game.hands[number - 1]
