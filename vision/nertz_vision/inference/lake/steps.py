"""Turn the tracklets of the lake's places into steps for the lake's search."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from nertz_vision.inference.costs import COSTS
from nertz_vision.inference.visibility import Visibility
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import Place, bare_spans, faces, tops

_COSTS = COSTS["lake search"]
_PUSH_REACH = 3.0  # In card widths.
_OVER = 0.8  # A card that is put down this near to another covers much of it.
_OVERLAP_SECONDS = 1.0
_PAUSE_SECONDS = 1.0


@dataclass(slots=True)
class LakeStep:
    """A new observation of a place in the lake. With no `tracklet`, the place was cleared or showed a back.

    `play_costs` and `misreads` give, for each card, the cost of its being played then and of its being what was read.
    `names` are the likeliest cards. `reaches` has the cost of this being the pile that lay at each place nearby.
    """

    t: float
    place: Place
    when: Span
    tracklet: Tracklet | None
    play_costs: list[float]
    misreads: Sequence[float] = ()
    names: Sequence[int] = ()
    beneath: bool = False  # An earlier card still shows, so this one may be peeping out from under it.
    reaches: dict[Place, float] = field(default_factory=dict)


def lake_steps(tracklets: dict[Place, list[Tracklet]], seats_showed: Visibility, during: Span) -> list[LakeStep]:
    """The steps within a span, in order. `tracklets` has those of each of the lake's places at about that time."""
    steps = [step for place, seen in tracklets.items() for step in _place_steps(place, seen, seats_showed, during)]
    for step in steps:
        if tracklet := step.tracklet:
            near = (place for place in tracklets if math.dist(place.home.at, tracklet.at) < _PUSH_REACH)
            step.reaches = {place: _reach(tracklets[place], place, tracklet) for place in near} | {step.place: 0}
    return sorted(steps, key=lambda step: (step.t, not step.tracklet, not (step.tracklet and step.tracklet.whole)))


def _place_steps(place: Place, tracklets: list[Tracklet], seats_showed: Visibility, during: Span) -> Iterator[LakeStep]:
    def play_costs(when: Span) -> list[float]:
        costs: list[float] = (_COSTS["play"] + _COSTS["from nowhere"] * (1 - seats_showed.leaving(when))).tolist()
        return costs

    whole = tops(tracklets)
    for tracklet in faces(tracklets):
        if during.earliest < tracklet.first <= during.latest and not _was_held_over(tracklet, whole):
            when = Span(tracklet.since, tracklet.first)
            names = [int(card) for card in np.argsort(-tracklet.chances)[:3] if tracklet.chances[card] > 1e-4]
            beneath = any(
                top is not tracklet and top.first <= tracklet.first < top.last - _OVERLAP_SECONDS for top in whole
            )
            misreads = (-tracklet.log_chances).tolist()
            yield LakeStep(tracklet.first, place, when, tracklet, play_costs(when), misreads, names, beneath)
    backs = [tracklet.first for tracklet in tracklets if not tracklet.face_up and tracklet.weight > 5]
    for t in [bare for bare, filled in bare_spans(tracklets) if filled > bare + 2] + backs[:1]:
        last = max((tracklet.last for tracklet in whole if tracklet.first < t), default=t)
        if during.earliest < t <= during.latest and last < t:
            yield LakeStep(t, place, Span(last, t), None, play_costs(Span(last, t)))


def _was_held_over(tracklet: Tracklet, tops: Sequence[Tracklet]) -> bool:
    """Whether a card only paused in a hand above a pile, whose top showed before it and went on showing after it.

    The fingers are often missed, so a card that was gone again at once need not have been seen in them.
    """
    return (not tracklet.let_go or tracklet.gone < tracklet.first + _PAUSE_SECONDS) and any(
        top.first < tracklet.first and tracklet.gone + _OVERLAP_SECONDS < top.last
        for top in tops
        if math.dist(top.at, tracklet.at) < _OVER
    )


def _reach(tracklets: list[Tracklet], place: Place, tracklet: Tracklet) -> float:
    """The cost of a tracklet being on a pile that was last seen at another place. Piles touch, and get pushed."""
    before = [other for other in tracklets if other.first <= tracklet.first] or [place.home]
    apart = math.dist(before[-1].at, tracklet.at)
    if not tracklet.whole:
        return math.inf if apart > 1 else 0
    stayed = any(other.whole and other.first < tracklet.first < other.last for other in before)
    return _COSTS.of({"pushed": min(apart, 1), "pushed, but still there": stayed})
