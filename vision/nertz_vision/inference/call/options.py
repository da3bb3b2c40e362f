"""List the calls that may have been made: each seat that may be out, at each voice and at regular times."""

import math
from collections.abc import Sequence

import numpy as np

from nertz_vision.inference.call.activity import PileMove, count_begun, moves
from nertz_vision.inference.call.choice import STILL_SECONDS, CallOption, CallOptions
from nertz_vision.inference.call.features import (
    SURE_TOP_WEIGHT,
    beside_rivals,
    empty_pile_features,
    joint_features,
    last_card_before,
    sound_features,
    stopping_features,
)
from nertz_vision.inference.call.shouts import Voice, find_voices
from nertz_vision.inference.evidence import Evidence
from nertz_vision.inference.seat.nertz_pile import NertzPile
from nertz_vision.inference.seat.tracker import SeatTracker
from nertz_vision.tracking import Span

_LONGEST_WAIT_SECONDS = 45.0  # From the call until the cards are gathered.
_STEP_SECONDS = 0.4  # The spacing of the times at which a silent call is tried.
_LATE_PLAYS = 4  # The most lake cards that land after a call.


def call_options(evidence: Evidence, table: Sequence[SeatTracker], until: float, gathered: bool) -> CallOptions:
    """The calls that may have been made by `until`, which is when the cards were `gathered` if they have been."""
    since = max(until - _LONGEST_WAIT_SECONDS, evidence.layout.start)
    piles = [tracker.nertz(until) for tracker in table]
    out = [_may_be_out(pile, since, until) for pile in piles]
    no_call = {"no call, though the cards were gathered": gathered}
    if not (starts := [span.earliest for spans in out for span in spans]):
        return CallOptions([], no_call)
    during = Span(min(starts) - 2 * STILL_SECONDS, until)
    # People count their Nertz piles as soon as the hand is over, so only their other piles say that play goes on.
    own = [moves((*tracker.area.columns, *tracker.area.waste), during) for tracker in table]
    rises = [move for move in moves(evidence.layout.lake, during) if move.rose]
    since = max(since, rises[-_LATE_PLAYS - 1].when.earliest - 1 if len(rises) > _LATE_PLAYS else since)
    voices = find_voices(evidence.sound, evidence.words, Span(since - _LONGEST_WAIT_SECONDS / 2, until + 1))
    grid = np.arange(since // _STEP_SECONDS + 1, until / _STEP_SECONDS) * _STEP_SECONDS
    moments = [*((voice.t, voice) for voice in voices if voice.t > since), *((t, None) for t in grid.tolist())]
    calls = []
    last_shout = max((voice.t for voice in voices if voice.is_shout), default=-math.inf)
    for t, voice in moments:
        # Play does not stop by going out of sight, and cards that were played out of sight cannot be counted.
        if evidence.lost_track(Span(t, until)):
            continue
        was_followed = not evidence.lost_track(Span(0, t))
        if callers := [seat for seat, spans in enumerate(out) if _could_call(spans, own[seat], t, voice)]:
            common = {
                **stopping_features(own, rises, t, until, gathered),
                **sound_features(t, voice, voices, evidence.has_sound(t)),
            }
            lasts = {seat: last_card_before(piles[seat], own[seat], rises, t, evidence) for seat in callers}
            rivals = [last for seat, last in lasts.items() if last and piles[seat].emptied < t + 1]
            for seat in callers:
                last, was_second = beside_rivals(lasts[seat], rivals)
                uncounted = table[seat].nertz_size - piles[seat].cards_seen(t) if was_followed else 0
                features = {**common, **empty_pile_features(piles[seat], last, uncounted, own[seat], t)}
                too_soon = not voice and t - STILL_SECONDS < last_shout < min(out[seat]).earliest
                features |= joint_features(features, too_soon, until - t)
                calls.append(CallOption(t, seat, voice, features, was_second))
    return CallOptions(calls, no_call)


def _may_be_out(pile: NertzPile, since: float, until: float) -> list[Span]:
    """When the pile may have been empty. A card that lies there after it was seen empty was put down in tidying up."""
    plain = [top.last for top in pile.tops if top.weight > SURE_TOP_WEIGHT]
    spans = [Span(max(plain, default=since) - 0.5, until)]
    for bare, filled in pile.bare:
        if bare + 2 < filled < math.inf:
            spans.append(Span(max((t for t in plain if t <= bare), default=since), filled - 1))
    return [Span(max(start, since), end) for start, end in spans if max(start, since) < end - 1]


def _could_call(out: Sequence[Span], own: Sequence[PileMove], t: float, voice: Voice | None) -> bool:
    if not any(start < t <= end for start, end in out) or count_begun(own, t + 0.5, t + STILL_SECONDS) > 2:
        return False
    is_just_out = any(t - STILL_SECONDS < start for start, _ in out)
    return bool(voice) or is_just_out or count_begun(own, t - 2 * STILL_SECONDS, t) > 0
