"""The faces that showed on a Nertz pile. Each may have been a top card; which were is weighed with the plays."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nertz_models.pose import Vector
from nertz_models.reader import normalised
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import bare_spans

_LEGIBLE = 0.6
_RECENT_TOPS = 3
_OVERLAP_SECONDS = 0.5
_HEAVIEST = 13.0
_BARE_TRACKLETS = 24  # How many of a pile's latest tracklets say whether it is empty.


class NertzTop(NamedTuple):
    """One card, as it showed in some `tracklets`. `reads` is the sum of their log chances, each times its weight.

    `backs` showed between it and the next face. `left` is when it was taken, or None while it may still be there.
    """

    tracklets: tuple[Tracklet, ...]
    reads: Vector
    log_chances: Vector
    card: int
    backs: tuple[Tracklet, ...] = ()
    left: Span | None = None

    @property
    def first(self) -> float:
        return self.tracklets[0].first

    @property
    def last(self) -> float:
        return self.last_tracklet.last

    @property
    def last_tracklet(self) -> Tracklet:
        return max(self.tracklets, key=lambda tracklet: tracklet.last)

    @property
    def weight(self) -> float:
        return min(sum(tracklet.weight for tracklet in self.tracklets), _HEAVIEST)


class NertzPile(NamedTuple):
    """A Nertz pile's tops, in the order in which they last came to show, and the spans in which it was `bare`."""

    tops: tuple[NertzTop, ...] = ()
    bare: Sequence[Span] = ()

    @property
    def emptied(self) -> float:
        """When it was found to be bare, if it has been ever since."""
        return self.bare[-1].earliest if self.bare and self.bare[-1].latest == math.inf else math.inf

    def cards_seen(self, t: float) -> int:
        """How many different cards had shown on it before a time."""
        return len({top.card for top in self.tops if top.first < t})

    def after(self, tracklets: Iterable[Tracklet]) -> NertzPile:
        tops = self.tops
        for tracklet in tracklets:
            if tracklet.face_up:
                tops = _with_face(tops, tracklet)
            elif tops and tracklet.first >= tops[-1].last - _OVERLAP_SECONDS:
                tops = (*tops[:-1], tops[-1]._replace(backs=(*tops[-1].backs, tracklet)))
        return NertzPile(tops)

    def as_seen(self, tracklets: Sequence[Tracklet]) -> NertzPile:
        """The pile, with what all its place's tracklets say of each top having gone and of its being empty."""
        tops = tuple(_taken(top, self.tops[n : n + _RECENT_TOPS]) for n, top in enumerate(self.tops))
        return NertzPile(tops, _bare(tracklets[-_BARE_TRACKLETS:]))


def _with_face(tops: tuple[NertzTop, ...], tracklet: Tracklet) -> tuple[NertzTop, ...]:
    if tops and _is_same(tops[-1], tracklet):
        return (*tops[:-1], _seen(tracklet, tops[-1]))
    if len(tops) > 1 and _is_same(tops[-2], tracklet) and not tops[-2].backs and tops[-1].weight < tracklet.weight:
        # What showed in between was most likely misread, or only held over the pile.
        return (*tops[:-2], tops[-1], _seen(tracklet, tops[-2]))
    # With no hand in the way, a top would show whole.
    if not tracklet.whole and (tracklet.let_go or tracklet.chance < _LEGIBLE):
        return tops
    return (*tops, _seen(tracklet))


def _is_same(top: NertzTop, tracklet: Tracklet) -> bool:
    """Once a back has shown, it takes a close likeness to say that the card was only lifted and put down again."""
    alike = max(float(other.chances @ tracklet.chances) for other in (top.tracklets[0], top.tracklets[-1]))
    return alike > (0.5 if top.backs else 0.15)


def _seen(tracklet: Tracklet, top: NertzTop | None = None) -> NertzTop:
    tracklets = (*top.tracklets, tracklet) if top else (tracklet,)
    reads = tracklet.weight * tracklet.log_chances + (top.reads if top else 0)
    return NertzTop(tracklets, reads, normalised(reads / sum(one.weight for one in tracklets)), int(reads.argmax()))


def _taken(top: NertzTop, from_it_on: Sequence[NertzTop]) -> NertzTop:
    """A top has gone once a back, another face or the table has shown in its place."""
    latest = top.last_tracklet
    shown = [back.first for one in from_it_on for back in one.backs] + [one.last for one in from_it_on[1:]]
    after = [t for t in shown if t >= latest.last - _OVERLAP_SECONDS]
    if not (after or latest.left_bare):
        return top
    gone = min([latest.gone, *after, *(one.first for one in from_it_on[1:] if one.first >= latest.last)])
    return top._replace(left=Span(min(latest.last, gone), gone))


def _bare(tracklets: Sequence[Tracklet]) -> list[Span]:
    """When the place was bare. A card that pauses over it in someone's fingers does not end a span."""
    spans: list[Span] = []
    for span in bare_spans(tracklets):
        if spans and spans[-1].latest > spans[-1].earliest + 2:
            between = [tracklet for tracklet in tracklets if spans[-1].latest <= tracklet.first < span.earliest]
            if not any(tracklet.let_go for tracklet in between):
                span = Span(spans.pop().earliest, span.latest)
        spans.append(span)
    return spans
