"""What is stored beside each game, so that a list of games or a player's page need not judge any."""

from pydantic import BaseModel

from nertz_engine import Feat, Status, Topic
from nertzcam.record import JudgedGame, JudgedHand
from nertzcam.record.game import Lineup, RecordingPart
from nertzcam.record.hand_stats import HandStats, stats_in
from nertzcam.record.people import Roster
from nertzcam.store.statistics.summary import GameSummary, summarise

MISSES_KEPT = 5


class Miss(BaseModel):
    """A lake play that was open and passed by, in the engine's words. `hand` counts from 1."""

    hand: int
    t: float
    text: str


class SeatDetail(BaseModel):
    """A seat's figures over the hands that count."""

    points: int = 0
    """Its total without any head start."""
    forms: list[HandStats] = []
    misses: list[Miss] = []
    """Its last few missed plays."""


class Listing(BaseModel):
    summary: GameSummary
    """The summary, with identities for its players."""
    started: float
    has_hands: bool
    lineup: Lineup = ()
    """The people at every seat. The summary leaves out a seat that has no hand that counts."""
    details: dict[int, SeatDetail] = {}
    parts: tuple[RecordingPart, ...] = ()
    found: tuple[float, ...] = ()
    """In a recording, when each hand that the camera has found starts."""
    disputed_videos: tuple[str, ...] = ()
    """The names of the videos that a ruling may yet need. The demo's are of no use."""

    @property
    def id(self) -> str:
        return self.summary.id

    def named(self, roster: Roster) -> GameSummary:
        """The summary with names in place of identities."""
        seats = (
            seat.model_copy(update={"players": tuple(map(roster.label, seat.players))}) for seat in self.summary.seats
        )
        return self.summary.model_copy(update={"seats": list(seats)})


def listing_of(game: JudgedGame) -> Listing:
    record = game.record
    disputed = {hand.id for hand in game.hands if _awaits_a_ruling(hand) and not record.demo}
    return Listing(
        summary=summarise(game),
        started=record.started,
        has_hands=bool(game.hands),
        lineup=game.lineup,
        details=_details(game),
        parts=record.parts,
        found=tuple(hand.account.start for hand in record.hands if record.is_recording),
        disputed_videos=tuple(video.name for video in record.videos if video.hand in disputed),
    )


def _awaits_a_ruling(hand: JudgedHand) -> bool:
    has_open_flag = any(flag.status is Status.OPEN for flag in hand.result.flags)
    return has_open_flag or any(question.topic is Topic.RULING for question in hand.questions)


def _details(game: JudgedGame) -> dict[int, SeatDetail]:
    details = {seat: SeatDetail() for seat in range(len(game.seats))}
    for number, (hand, result) in enumerate(zip(game.hands, game.result.hands, strict=False), 1):
        if not result.counted:
            continue
        for score in result.scores:
            details[score.seat].points += score.score
        for seat, stats in stats_in(hand).items():
            details[seat].forms.append(stats)
        for feat in result.highlights:
            if feat.kind is Feat.MISSED_PLAY:
                details[feat.seat].misses.append(Miss(hand=number, t=feat.t, text=feat.text))
                del details[feat.seat].misses[:-MISSES_KEPT]
    return details
