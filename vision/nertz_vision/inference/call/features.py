"""Measure the evidence for a call at one moment: play stopping, a voice, and an empty Nertz pile."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from nertz_vision.inference.call.activity import PileMove, count_begun
from nertz_vision.inference.call.choice import RUN_ON_SECONDS, STILL_SECONDS
from nertz_vision.inference.call.shouts import Voice
from nertz_vision.inference.costs import Features, clamp
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.seat.nertz_pile import NertzPile, NertzTop
from nertz_vision.sightings import LIKELY_WORD
from nertz_vision.tracking import Span

SURE_TOP_WEIGHT = 5.0  # The weight of a Nertz top that was surely there.
# How soon the others react to a call: at the soonest, once the word has been said, and at the latest.
_REACTION_SECONDS = 0.55
_GROAN_SECONDS = 2.2
_ECHO_SECONDS = 4.0  # For so long after a call, others repeat the word.
_PLAY_WENT_ON = ("seats that played on", "the caller played on", "the lake rose later", "rivers were built later")
_ONE_LATE_CARD = 2  # What those add up to when one seat sneaks a card down.
_AS_LOUD = 10.0  # In decibels. A shout this far below the loudest voice still counts as loud.


def stopping_features(
    own: Sequence[Sequence[PileMove]], rises: Sequence[PileMove], t: float, until: float, gathered: bool
) -> Features:
    """Features for play having stopped at `t`, and not before. One seat may still sneak a card down, or tidy up."""
    everyone = [move for some in (*own, rises) for move in some]
    lull = t - max((move.t for move in everyone if move.when.earliest < t + 0.5), default=-math.inf)
    built = [move for some in own for move in some if move.built]
    plays = sorted(move.t for move in (*built, *rises) if move.when.earliest < t + 1)
    before_last, last_play = [-math.inf, -math.inf, *plays][-2:]
    return {
        "a call": 1,
        "too soon to tell": 0 if gathered else clamp(t + STILL_SECONDS - until, STILL_SECONDS),
        "far too soon to tell": 0 if gathered else clamp(t + RUN_ON_SECONDS - until, RUN_ON_SECONDS),
        "the lake was gathered at once": clamp(t + STILL_SECONDS - until, STILL_SECONDS) if gathered else 0,
        "seats that ran on": sum(count_begun(some, t + 0.8, t + RUN_ON_SECONDS) > 0 for some in own),
        "seats that played on": sum(count_begun(some, t + RUN_ON_SECONDS, t + STILL_SECONDS) > 0 for some in own),
        "the lake rose later": clamp(count_begun(rises, t + RUN_ON_SECONDS + 1, until), 3),
        "rivers were built later": clamp(count_begun(built, t + RUN_ON_SECONDS + 1, until), 3),
        "play had stopped already": clamp(lull, 4),
        "nothing was played of late": clamp(math.log(max(t - last_play, 2) / 2), 2),
        "at most one card was played of late": clamp(math.log(max(t - before_last, 4) / 4), 1.5),
        "seats in play just before": sum(count_begun(some, t - 2, t + 0.3) > 0 for some in own) / len(own),
    }


def sound_features(t: float, voice: Voice | None, voices: Sequence[Voice], has_sound: bool) -> Features:
    """Features for what was heard at `t`. The groans that follow a call are often louder than the call."""
    was_said = any(other.word and t - _ECHO_SECONDS < other.t < t for other in voices)
    to_come = max((other.word for other in voices if t + _REACTION_SECONDS < other.t < t + _ECHO_SECONDS), default=0)
    if not voice:
        return {"unheard": has_sound, "followed the word": was_said, "the word came only later": to_come}
    loudest = max(other.decibels_over for other in voices)
    loud = [other.t for other in voices if other.is_shout and other.decibels_over > loudest - _AS_LOUD]
    return {
        "heard": 1,
        "the word": voice.word,
        "followed the word": was_said,
        "the word came only later": 0 if voice.word else to_come,
        "quieter than the loudest voice": clamp(loudest - voice.decibels_over - _AS_LOUD / 2, 20) / 10,
        "a shout": t in loud,
        "followed another voice": any(t - _GROAN_SECONDS < other.t < t - _REACTION_SECONDS for other in voices),
        "followed a shout": any(t - _GROAN_SECONDS < other < t for other in loud),
        "a shout followed": any(t + _REACTION_SECONDS < other < t + _GROAN_SECONDS for other in loud),
    }


class LastCard(NamedTuple):
    """The last of a seat's Nertz cards that was seen, and how many `seconds` before some moment it was put down."""

    top: NertzTop
    seconds: float
    landed: bool


def last_card_before(
    pile: NertzPile, own: Sequence[PileMove], rises: Sequence[PileMove], t: float, evidence: Evidence
) -> LastCard | None:
    if not (tops := [top for top in pile.tops if top.first < t]):
        return None
    played = {move.card for move in (*own, *rises)}
    top = next((top for top in tops[:-4:-1] if top.weight > SURE_TOP_WEIGHT or top.card in played), tops[-1])
    down = [move for move in (*own, *rises) if top.log_chances[move.card] > -1 and -0.3 < move.t - top.last < 4]
    landed = min((max(move.when.earliest, top.last + 0.5) for move in down), default=top.last + 1)
    if evidence.lost_track(Span(landed, t)):
        landed = t - _REACTION_SECONDS  # Others may have followed it unseen, up to the moment of a call.
    return LastCard(top, t - landed, bool(down))


def beside_rivals(last: LastCard | None, rivals: Sequence[LastCard]) -> tuple[LastCard | None, bool]:
    """Shorten a seat's wait to that of a rival who also just finished, and say whether the seat finished second."""
    waits = [rival.seconds for rival in rivals if 0 < rival.seconds < _GROAN_SECONDS]
    if last and last.seconds in waits:
        return last._replace(seconds=min(waits)), last.seconds < max(waits)
    return last, False


def empty_pile_features(
    pile: NertzPile, last_card: LastCard | None, uncounted: int, own: Sequence[PileMove], t: float
) -> Features:
    """Features for the caller's Nertz pile having been empty at `t`."""
    last = max((move.t for move in own if move.when.earliest < t), default=-math.inf)
    features: dict[str, float] = {"the caller played on": clamp(count_begun(own, t + 0.3, t + STILL_SECONDS), 2)}
    if not last_card:
        return features | {"pile out of sight": 1, "the caller was idle": clamp(t - last - 1, 4)}
    top, wait, down = last_card
    is_bare = any(bare < t + STILL_SECONDS and filled > t + 1 for bare, filled in pile.bare)
    return features | {
        "pile seen empty": is_bare,
        "a Nertz card was turned up just after": any(t <= later.first < t + 1.5 for later in pile.tops),
        "last card not seen to go": top.left is None,
        "last card seen to land": down,
        "cards uncounted": clamp(uncounted, 2),
        "many cards uncounted": clamp(uncounted - 2, 9),
        "before the last card was down": clamp(0.3 - wait, 1.5),
        "slow to call": clamp(wait - 0.8, 1),
        "the caller was idle": clamp(min(t - last, wait) - 1, 4),
    }


def joint_features(features: Features, after_early_shout: bool, seconds_ago: float) -> Features:
    """Features that combine the others, since an empty pile says far more once play has stopped."""
    is_empty = features.get("pile seen empty", 0)
    if sum(features[name] for name in _PLAY_WENT_ON) > _ONE_LATE_CARD:
        return {"the word": 0}  # People also say it in talk.
    if features["too soon to tell"] or features["seats that played on"] or features["the lake rose later"]:
        # The word and an empty pile are enough until play is seen to go on.
        return {"far too soon to tell": 0} if is_empty and features.get("the word", 0) > LIKELY_WORD else {}
    return {
        "pile seen empty, and play has stopped": is_empty,
        "pile seen empty, and play stopped at a shout": is_empty and features.get("a shout", 0),
        "pile seen empty, and play has long stopped": is_empty and seconds_ago > 2 * STILL_SECONDS,
        **({"unheard": 0, "shouted too soon, and not again": 1} if after_early_shout else {}),
    }
