"""A table that sorts the lake face up shows each owner's cards one by one. That names them, but cannot count them."""

from collections.abc import Collection, Sequence

from nertz_vision.inference.spreads.layings import clusters
from nertz_vision.tracking import Tracklet
from nertz_vision.tracking.places import tops

_LEGIBLE = 0.8
_ONE_HEAP = 0.4  # In card widths.
_LEAST_CARDS = 3
_MOSTLY = 0.6
_NEARLY_ALL = 0.85


def sorted_out(faces: Sequence[Tracklet], known: Sequence[Collection[int]], cards: int) -> list[set[int]]:
    """The cards that were dealt to each seat's heap. All are empty unless nearly all of the lake's `cards` showed.

    `faces` were seen since the lake was gathered. A heap may lie anywhere, so it is told by each seat's `known` cards.
    """
    heaps = [set[int]() for _ in known]
    for cluster in clusters([top for top in tops(faces) if top.chance > _LEGIBLE], _ONE_HEAP):
        heap = {int(top.chances.argmax()) for top in cluster}
        (second, _), (most, seat) = sorted((len(heap.intersection(own)), n) for n, own in enumerate(known))[-2:]
        if len(heap) >= _LEAST_CARDS and most > second and most >= _MOSTLY * len(heap):
            heaps[seat] |= heap
    return heaps if sum(map(len, heaps)) >= _NEARLY_ALL * cards else [set() for _ in known]
