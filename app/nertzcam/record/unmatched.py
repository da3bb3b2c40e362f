"""The camera's account of a hand, while it is only a guess whose cards some of its rows are."""

from nertz_engine import Call, Count, Event, Hand, Question, Rules, Topic, judge_hand


def unmatched(seen: Hand, rules: Rules) -> Hand:
    """Only the counts and the call, all in doubt. With no plays, no one is accused or praised under a guessed name."""
    result = judge_hand(seen, rules)
    counts = (Count(one.seat, one.lake, one.nertz_left, one.kings or None, sure=False) for one in result.scores)
    events: list[Event] = []
    if (t := result.call_t) is not None:
        events = [*(Call(t, seat, doubtful=True) for seat in result.callers), Question(t, topic=Topic.CALLER)]
    return Hand(events=tuple(events), counts=tuple(counts), start=seen.start)
