import itertools
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from nertz_datasets.bots import PLANTABLE, Act, play_hand
from nertz_datasets.film.staging.games import any_stage
from nertz_datasets.film.staging.layout import lay_out
from nertz_datasets.film.staging.moment import PileId, PileKind
from nertz_datasets.film.staging.motion import TablePose
from nertz_datasets.film.staging.setting import DeadPiles, Habits, PlayStyle, StageSetting, any_setting
from nertz_datasets.film.staging.stage import StagedGame
from nertz_engine import CASUAL, DECK, NNA, Behind, Foul, InputError, Lake
from nertz_engine.events import Move
from nertz_engine.table import Table

JUST = 1e-4


def rng(seed):
    return np.random.default_rng(seed)


def every_card(moment):
    lying = (card for pile in moment.piles.values() for card in pile)
    return [*lying, *moment.moving, *(card for arm in moment.arms for card in arm.holds)]


def cards_in(moment, place):
    return [card.card for card in sorted(every_card(moment), key=lambda card: card.layer) if card.place == place]


def two_seats(hand_seed=1, cheats=(), **habits):
    setting = StageSetting(seats=(Habits(**habits),) * 2)
    return StagedGame([play_hand(hand_seed, 2, cheats=cheats)], CASUAL, setting)


@pytest.fixture(scope="module", params=list(PlayStyle))
def stage(request):
    """Two hands with every foul, for each style of play, and a different table each time."""
    seed = list(PlayStyle).index(request.param)
    seats, rules = 3 + seed, replace((CASUAL, NNA)[seed % 2], columns=5 - bool(seed))
    setting = any_setting(rng(seed), seats)
    setting = replace(setting, seats=tuple(replace(habits, style=request.param) for habits in setting.seats))
    return StagedGame([play_hand(seed + n, seats, rules, cheats=PLANTABLE) for n in (0, 10)], rules, setting)


def test_every_card_is_somewhere_and_only_once(stage):
    expected = Counter(itertools.product(DECK, range(len(stage.layout.mats))))
    for t in np.linspace(0, stage.seconds, 60):
        assert Counter((card.card, card.owner) for card in every_card(stage.at(t))) == expected


def test_each_hand_starts_from_its_deal(stage):
    for hand in stage.hands:
        moment = stage.at(hand.record.start + 0.01)
        for deal in hand.record.deals:
            assert cards_in(moment, PileId(PileKind.NERTZ, deal.seat)) == list(reversed(deal.nertz))
            assert cards_in(moment, PileId(PileKind.STREAM, deal.seat)) == list(reversed(deal.stream))
            for number, column in enumerate(deal.river):
                assert cards_in(moment, PileId(PileKind.COLUMN, deal.seat, number)) == list(column)
        assert {place.kind for place in moment.piles} <= {PileKind.NERTZ, PileKind.STREAM, PileKind.COLUMN}


def test_each_hand_ends_with_the_cards_where_the_engine_has_them(stage):
    for hand in stage.hands:
        table, moment = Table(hand.record.deals, stage.rules, complete=True), stage.at(hand.end + 2)
        for event in hand.record.events:
            if isinstance(event, Move):
                table.push(event)
        for number, pile in table.lake.items():
            assert cards_in(moment, PileId(PileKind.LAKE, None, number)) == pile.cards
        for seat, own in table.seats.items():
            assert cards_in(moment, PileId(PileKind.NERTZ, seat)) == own.nertz[::-1]
            assert cards_in(moment, PileId(PileKind.WASTE, seat)) == own.waste
            for number, column in enumerate(own.river):
                assert cards_in(moment, PileId(PileKind.COLUMN, seat, number)) == column.cards
        assert not moment.moving


def test_a_lake_card_lands_on_time_under_its_players_hand(stage):
    for play in stage.hands[0].actions:
        if play.act is Act.PLAY and isinstance(play.target, Lake) and play.cards[-1].rank < 13:
            place, moment = PileId(PileKind.LAKE, None, play.target.pile), stage.at(play.t + JUST)
            *_, card = (card for card in every_card(moment) if (card.card, card.place) == (play.cards[-1], place))
            assert card.face_up
            assert min(abs(arm.pose.at - card.pose.at) for arm in moment.arms if arm.seat == play.seat) < 30
            assert card not in stage.at(play.t - 0.01).piles.get(place, ())


def test_only_the_top_of_a_nertz_pile_is_ever_face_up(stage):
    tops = Counter()
    for t in np.arange(stage.hands[0].record.start, stage.hands[0].end, 0.5):
        moment = stage.at(t)
        for pile in (*moment.piles.values(), *(arm.holds for arm in moment.arms)):
            if pile and pile[0].place.kind is PileKind.NERTZ:
                assert not any(card.face_up for card in pile[:-1])
                tops[pile[-1].face_up] += 1
    assert tops[True] > 2 * tops[False] > 0


def test_a_pile_that_has_not_changed_is_the_same_object():
    stage = two_seats()
    first = stage.hands[0].actions[0]
    before, after = stage.at(0).piles, stage.at(first.t + JUST).piles
    unchanged = [place for place in before if before[place] == after.get(place)]
    assert len(unchanged) >= 6
    assert all(before[place] is after[place] for place in unchanged)


@pytest.mark.parametrize("fans_to_lake", [False, True])
def test_a_card_slid_behind_a_column_lies_under_it_with_its_index_showing(fans_to_lake):
    stage = two_seats(cheats=[Foul.SLIDE_UNDER], fans_to_lake=fans_to_lake)
    [slide] = [action for action in stage.hands[0].actions if action.foul]
    assert isinstance(slide.target, Behind)
    column = [
        card
        for card in every_card(stage.at(slide.t + JUST))
        if card.place == (PileKind.COLUMN, slide.seat, slide.target.index)
    ]
    slid, first, *_ = sorted(column, key=lambda card: card.layer)
    row = stage.layout.mats[slide.seat].frame
    towards_lake = row.local(first.pose).at.imag - row.local(slid.pose).at.imag
    assert slid.card == slide.cards[0]
    assert 12 < towards_lake * (-1 if fans_to_lake else 1) < 30


def test_the_loser_of_a_race_takes_the_card_back():
    stage = any_stage(rng(3), seats=6)
    lost = [action for action in stage.hands[0].actions if action.act is Act.RETURN]
    assert lost
    for action in lost:
        before, during, after = (
            next(card.place for card in every_card(stage.at(t)) if card[:2] == (action.cards[0], action.seat))
            for t in (action.lifted - 0.7, action.t, action.end)
        )
        assert during.kind is PileKind.LOOSE
        assert after.seat == before.seat == action.seat
        assert after.kind in (PileKind.NERTZ, PileKind.COLUMN, PileKind.WASTE)


@pytest.mark.parametrize(
    ("dead_piles", "face_up"),
    [(DeadPiles.KING_TURNED, [True] * 12 + [False]), (DeadPiles.PILE_TURNED, [False] * 13), (DeadPiles.TAKEN_AWAY, [])],
)
def test_a_dead_pile_is_turned_or_taken_away(dead_piles, face_up):
    hands = (play_hand(seed, 4) for seed in itertools.count())
    hand = next(hand for hand in hands if any(action.act is Act.DEAD_PILE for action in hand.actions))
    stage = StagedGame([hand], CASUAL, StageSetting((Habits(),) * 4, dead_piles=dead_piles))
    dead = next(action for action in stage.hands[0].actions if action.act is Act.DEAD_PILE)
    pile = stage.at(stage.seconds).piles.get(PileId(PileKind.LAKE, None, dead.target.pile), ())
    assert [card.face_up for card in pile] == face_up


def test_a_nertz_pile_can_be_held_in_the_hand():
    moment = two_seats(style=PlayStyle.NERTZ_IN_HAND).at(0)
    assert PileId(PileKind.NERTZ, 0) not in moment.piles
    assert sorted(len(arm.holds) for arm in moment.arms) == [0, 0, 13, 13]


@pytest.mark.parametrize("round_table", [False, True])
@pytest.mark.parametrize("seats", range(2, 7))
def test_seats_go_clockwise_and_keep_off_each_others_mats(seats, round_table):
    for seed in range(8):
        layout = lay_out(replace(any_setting(rng(seed), seats), round_table=round_table), 4, rng(seed))
        bearings = np.angle([mat.frame.at for mat in layout.mats])
        assert ((np.roll(bearings, -1) - bearings) % math.tau).sum() == pytest.approx(math.tau)
        for mat, other in itertools.permutations(layout.mats, 2):
            piles = [other.frame.point(at) for at in (*other.columns, other.nertz, other.waste)]
            assert mat.distance(np.array(piles)).min() > 30


def test_lake_piles_are_close_but_apart():
    stage = any_stage(rng(5), seats=4)
    aces = [pile[0].pose.at for place, pile in stage.at(stage.seconds).piles.items() if place.kind is PileKind.LAKE]
    assert 70 < min(abs(one - other) for one, other in itertools.combinations(aces, 2)) < 135


def test_a_seed_gives_the_same_stage():
    assert any_stage(rng(2), seats=5).at(20) == any_stage(rng(2), seats=5).at(20)


def test_a_pose_can_be_given_in_another_frame_and_back():
    frame, pose = TablePose(10 + 20j, math.pi / 2), TablePose(5 + 0j, 0.25)
    assert frame.place(pose) == pytest.approx((10 + 25j, math.pi / 2 + 0.25))
    assert frame.local(frame.place(pose)) == pytest.approx(pose)


def test_a_setting_must_have_the_hands_seats():
    with pytest.raises(InputError, match="has 2 seats"):
        StagedGame([play_hand(0, 3)], CASUAL, StageSetting((Habits(),) * 2))
