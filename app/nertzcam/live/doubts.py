"""What live play knows that the referee does not: what people's buttons say of the hand."""

import math
from dataclasses import replace

from nertz_engine import Call, Doubt, Event, Hand, Note, Play, Question, Stack, Topic
from nertz_vision.inference.call.choice import STILL_SECONDS
from nertzcam.live.hand_progress import HandProgress

_LEAD_IN_SECONDS = 3.0
_QUICKEST_PLAY_SECONDS = 0.7


def with_doubts(hand: Hand, progress: HandProgress, watched_until: float) -> Hand:
    """The referee weighs a gap in the pictures itself, but it learns of one only from the picture that ends it."""
    plays = [event.t for event in hand.events if isinstance(event, Play | Stack)]
    call = next((event.t for event in hand.events if isinstance(event, Call)), math.inf)
    if call < math.inf and progress.rejects(call):
        events = tuple(event for event in hand.events if not isinstance(event, Call | Question))
        why = "Play went on after a call, and no other was seen."
        return unsure(replace(hand, events=events), call, why, Doubt.NO_CALL)
    if progress.played_until > watched_until + _QUICKEST_PLAY_SECONDS:
        return unsure(hand, watched_until, "The end of this hand has not been seen, so no count is sure.")
    if moved := [t for t in plays for start, end in progress.pauses if start + _LEAD_IN_SECONDS < t < end]:
        return unsure(hand, min(moved), "Cards moved during a pause, so no count is sure.")
    return hand


def without_early_question(hand: Hand, now: float) -> Hand:
    """Do not ask whether there was a call until the table has had time to be still, which usually answers it."""

    def is_early(event: Event) -> bool:
        return isinstance(event, Question) and event.topic is Topic.CALLED and now < event.t + STILL_SECONDS

    return replace(hand, events=tuple(event for event in hand.events if not is_early(event)))


def unsure(hand: Hand, since: float, why: str, doubt: Doubt = Doubt.GAP) -> Hand:
    """No seat is sure, and nothing from then on can be held against anyone."""

    def excused(event: Event) -> Event:
        return replace(event, doubtful=True) if isinstance(event, Play | Stack) and event.t >= since else event

    counts = (replace(count, sure=False) for count in hand.counts)
    asked = (Question(since, seat=count.seat, topic=Topic.COUNTS, doubt=doubt) for count in hand.counts)
    return replace(hand, events=(*map(excused, hand.events), Note(since, why), *asked), counts=tuple(counts))
