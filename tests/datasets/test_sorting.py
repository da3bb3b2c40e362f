from collections import Counter

import numpy as np
import pytest

from nertz_datasets.bots import Act, Manner, play_hand
from nertz_datasets.film import truth_of
from nertz_datasets.film.staging.moment import PileId, PileKind
from nertz_datasets.film.staging.setting import DeadPiles, Habits, PlayStyle, SortStyle, StageSetting
from nertz_datasets.film.staging.stage import StagedGame
from nertz_engine import CASUAL, NNA

TABLES = [
    (CASUAL, SortStyle.FACE_DOWN, PlayStyle.STREAM_IN_HAND, DeadPiles.TAKEN_AWAY),
    (NNA, SortStyle.FACE_UP, PlayStyle.TEAM, DeadPiles.PILE_TURNED),
    (NNA, SortStyle.FACE_DOWN, PlayStyle.NERTZ_IN_HAND, DeadPiles.KING_TURNED),
    (CASUAL, SortStyle.FACE_UP, PlayStyle.TWO_HANDS, DeadPiles.KING_TURNED),
]


@pytest.fixture(scope="module", params=TABLES, ids=lambda table: table[2].value)
def stage(request):
    """Two hands, of which the first has a dead pile, and a lake card that comes too late to count."""
    rules, sort, style, dead_piles = request.param
    manners = [Manner(run_on_seconds=1.8, partners=style is PlayStyle.TEAM)] * 4
    hands = (play_hand(seed, 4, rules, manners=manners) for seed in range(200))
    first = next(
        hand
        for hand in hands
        if any(action.act is Act.DEAD_PILE for action in hand.actions)
        and any(hasattr(play.target, "pile") for play in hand.uncounted(rules))
    )
    return StagedGame([first, next(hands)], rules, StageSetting((Habits(style),) * 4, dead_piles=dead_piles, sort=sort))


def test_what_each_seat_counts_is_its_own_and_agrees_with_the_rules(stage):
    for hand, sort in zip(stage.hands, stage.sorts, strict=True):
        piles = stage.at(sort.end + 0.1).piles
        assert not any(place.kind in (PileKind.LAKE, PileKind.NERTZ) for place in piles)
        for score in hand.judge(stage.rules).scores:
            lake, left = (
                piles.get(PileId(kind, score.seat), ()) for kind in (PileKind.LAKE_COUNTED, PileKind.NERTZ_COUNTED)
            )
            assert (len(lake), len(left)) == (score.lake, score.nertz_left)
            assert {(card.owner, card.face_up) for card in lake + left} == {
                (score.seat, sort.style is SortStyle.FACE_UP)
            }


def test_a_heap_grows_a_card_at_a_time_from_the_top(stage):
    sort, place, before = stage.sorts[0], PileId(PileKind.SORTED, 0), ()
    for t in (t for t in stage.changes if sort.start < t < sort.end):
        heap = stage.at(t).piles.get(place, ())
        assert heap in (before, ()) or heap[:-1] == before
        before = heap


def test_the_next_hand_is_dealt_from_whole_decks(stage):
    second = stage.hands[1].record
    moment = stage.at(second.start + 0.01)
    cards = [card for pile in (*moment.piles.values(), *(arm.holds for arm in moment.arms)) for card in pile]
    assert stage.sorts[0].end < second.start
    assert Counter(card.place.kind for card in cards) == {
        PileKind.COLUMN: 4 * 4,
        PileKind.NERTZ: 4 * 13,
        PileKind.STREAM: 4 * 35,
    }


def test_the_truth_lists_late_plays_and_leaves_them_out_of_its_counts(stage):
    truth = truth_of(stage, np.eye(3), 1)
    hand = truth["hands"][0]
    assert hand["call"]["t"] < hand["uncounted"][-1]["t"] < hand["sort"]["start"] < hand["sort"]["end"]
    for seat, counted in zip(hand["seats"], hand["sort"]["seats"], strict=True):
        own = [play for play in hand["plays"] if play["seat"] == seat["seat"] and play not in hand["uncounted"]]
        assert seat["lake"] == counted["lake"] == sum(play["to"] == "lake" for play in own)
        assert seat["nertz_left"] == counted["nertz_left"] == 13 - sum(play["from"] == "nertz" for play in own)


def test_a_game_goes_on_until_the_seats_that_are_asked_have_laid_out_their_cards():
    stage = StagedGame([play_hand(1, 2)], CASUAL, StageSetting((Habits(),) * 2))
    ended, scores = stage.seconds, stage.hands[0].judge(CASUAL).scores
    stage.lay_out(dict.fromkeys((0, 1), (PileKind.NERTZ, PileKind.LAKE)))
    assert [len(spread.cards) for spread in stage.spreads] == [n for one in scores for n in (one.nertz_left, one.lake)]
    for t, seat, _, cards in stage.spreads:
        rows = [pile for place, pile in stage.at(t + 0.1).piles.items() if place[:2] == (PileKind.SPREAD, seat)]
        assert ended < t < stage.seconds
        assert not cards or tuple(card.card for row in rows for card in row if card.face_up) == cards
