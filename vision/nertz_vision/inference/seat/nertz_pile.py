"""The cards that were seen, one after another, on top of a Nertz pile."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nertz_models.pose import Vector
from nertz_models.reader import normalised
from nertz_vision.tracking import Span, Tracklet
from nertz_vision.tracking.places import bare_spans

_LEGIBLE = 0.6
_OVERLAP_SECONDS = 0.5
_HEAVIEST = 13.0


class NertzTop(NamedTuple):
    """One card on top of the pile, from its `first_tracklet` to its `last_tracklet`.

    `reads` is the sum of its tracklets' log chances, each times its weight. `backs` showed after it, and `left` is when
    it was taken.
    """

    first_tracklet: Tracklet
    last_tracklet: Tracklet
    reads: Vector
    total_weight: float
    log_chances: Vector
    card: int
    backs: tuple[Tracklet, ...] = ()
    left: Span | None = None

    @property
    def first(self) -> float:
        return self.first_tracklet.first

    @property
    def last(self) -> float:
        return self.last_tracklet.last

    @property
    def weight(self) -> float:
        return min(self.total_weight, _HEAVIEST)


class NertzPile(NamedTuple):
    """A Nertz pile's tops, in order, and the spans in which its place was `bare`.

    The last top's `left` is None while it may still be there.
    """

    tops: tuple[NertzTop, ...] = ()
    bare: Sequence[Span] = ()

    @property
    def emptied(self) -> float:
        """When it was found to be bare, if it has been ever since."""
        return self.bare[-1].earliest if self.bare and self.bare[-1].latest == math.inf else math.inf

    def after(self, tracklets: Iterable[Tracklet]) -> NertzPile:
        tops = self.tops
        for tracklet in tracklets:
            if tracklet.face_up:
                tops = _with_face(tops, tracklet)
            elif tops and tracklet.first >= tops[-1].last - _OVERLAP_SECONDS:
                tops = (*tops[:-1], tops[-1]._replace(backs=(*tops[-1].backs, tracklet)))
        return NertzPile(tops)

    def as_seen(self, recent: Sequence[Tracklet]) -> NertzPile:
        """The pile, with what the place's `recent` tracklets say of its top having gone and of its being empty."""
        tops = self.tops
        if tops and (tops[-1].backs or tops[-1].last_tracklet.left_bare):
            tops = (*tops[:-1], _taken(tops[-1], math.inf))
        return NertzPile(tops, _bare(recent))


def _with_face(tops: tuple[NertzTop, ...], tracklet: Tracklet) -> tuple[NertzTop, ...]:
    """The tops after one more face. Any face may be a new top; that is weighed later, by where its card went."""
    if tops and _is_same(tops[-1], tracklet):
        return (*tops[:-1], _seen(tracklet, tops[-1]))
    if len(tops) > 1 and _is_same(tops[-2], tracklet) and not tops[-2].backs and tops[-1].weight < tracklet.weight:
        # What showed in between was misread, or only held over the pile.
        return (*tops[:-2], _seen(tracklet, tops[-2]))
    was_held_over = tops and tracklet.first < tops[-1].last - _OVERLAP_SECONDS and tracklet.weight < tops[-1].weight
    if was_held_over or (not tracklet.whole and (tracklet.let_go or tracklet.chance < _LEGIBLE)):
        return tops
    return (*tops[:-1], *(_taken(top, tracklet.first) for top in tops[-1:]), _seen(tracklet))


def _seen(tracklet: Tracklet, top: NertzTop | None = None) -> NertzTop:
    reads = tracklet.weight * tracklet.log_chances + (top.reads if top else 0)
    weight = tracklet.weight + (top.total_weight if top else 0)
    latest = top.last_tracklet if top and not tracklet.whole and top.last_tracklet.gone > tracklet.first else tracklet
    return NertzTop(
        top.first_tracklet if top else tracklet, latest, reads, weight, normalised(reads / weight), int(reads.argmax())
    )


def _taken(top: NertzTop, replaced: float) -> NertzTop:
    gone = min(top.last_tracklet.gone, replaced, *(back.first for back in top.backs))
    return top._replace(left=Span(min(top.last, gone), gone))


def _is_same(top: NertzTop, tracklet: Tracklet) -> bool:
    """Once a back has shown, it takes a close likeness to say that the card was only lifted and put down again."""
    alike = max(
        float(top.first_tracklet.chances @ tracklet.chances), float(top.last_tracklet.chances @ tracklet.chances)
    )
    return alike > (0.5 if top.backs else 0.1)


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
