"""Each trait of a seat or a home, against the same hand without it."""

import itertools
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from nertz_datasets.bots import PLANTABLE, Act, Manner, Patience, Role, play_hand
from nertz_datasets.film.staging.games import any_stage
from nertz_datasets.film.staging.layout import lay_out
from nertz_datasets.film.staging.moment import PileId, PileKind
from nertz_datasets.film.staging.setting import TALK_LOUDNESS, Habits, PlayStyle, StageSetting, any_setting
from nertz_datasets.film.staging.stage import StagedGame
from nertz_engine import CASUAL, DECK, Lake

JUST = 1e-4
SLOW = Manner(thinking=2)


@cache
def staged(manner=SLOW, patience=None, seed=1, home=(), **habits):
    hand = play_hand(seed, 3, manners=[manner] * 3, patience=patience)
    return StagedGame([hand], CASUAL, StageSetting((Habits(**habits),) * 3, **dict(home)))


def lake_plays(stage):
    plays = (action for action in stage.hands[0].actions if action.act is Act.PLAY)
    return [play for play in plays if isinstance(play.target, Lake) and play.cards[-1].rank < 13]


def every_card(moment):
    lying = (card for pile in moment.piles.values() for card in pile)
    return [*lying, *moment.moving, *(card for arm in moment.arms for card in arm.holds)]


def played_card(stage, play, t):
    return next(card for card in every_card(stage.at(t)) if card[:2] == (play.cards[-1], play.seat))


def test_a_card_slides_after_it_lands():
    def slid_mm(stage):
        return [
            abs(played_card(stage, play, play.t + 0.34).pose.at - played_card(stage, play, play.t + JUST).pose.at)
            for play in lake_plays(stage)
        ]

    assert np.median(slid_mm(staged())) == 0
    assert 6 < np.median(slid_mm(staged(slides=1))) < 28


def test_a_finger_stays_on_a_card():
    def share_held(stage):
        def is_held(play):
            at = played_card(stage, play, play.t + JUST).pose.at
            return min(abs(arm.pose.at - at) for arm in stage.at(play.t + 0.5).arms) < 30

        return np.mean([is_held(play) for play in lake_plays(stage)])

    assert share_held(staged()) < 0.1 < 0.6 < share_held(staged(presses=1))


def test_hands_hover_over_the_cards():
    def share_over_row(stage):
        row = np.array([mat.frame.point(at) for mat in stage.layout.mats for at in mat.columns])
        arms = [arm for t in np.arange(5, 65, 0.5) for arm in stage.at(t).arms]
        return np.mean([abs(row - arm.pose.at).min() < 60 for arm in arms])

    assert share_over_row(staged(hovers=1)) > 1.5 * share_over_row(staged())


def test_columns_are_straightened_between_plays():
    def pushes(stage):
        turns = [action for action in stage.hands[0].actions if action.act is Act.TURN][:60]
        moving = ((turn, card) for turn in turns for card in stage.at(turn.t + 0.7).moving)
        return sum(card.place[:2] == (PileKind.COLUMN, turn.seat) for turn, card in moving)

    assert pushes(staged()) == 0
    assert pushes(staged(fidgets=1)) > 10


def test_a_hunched_player_is_always_over_the_table_and_never_still():
    upright, hunched = ([staged(hunch_mm=mm).at(t).bodies[0] for t in (0, 0.5, 1)] for mm in (0, 200))
    assert all(abs(near.head) < abs(far.head) - 150 for near, far in zip(hunched, upright, strict=True))
    assert len({body.head for body in hunched}) == 3


@pytest.mark.parametrize(("filmed", "dealt_at_first", "start"), [(True, {0}, 79), (False, {0, 1}, 0)])
def test_a_hand_starts_only_when_a_late_dealer_has_dealt(filmed, dealt_at_first, start):
    setting = StageSetting((Habits(), Habits(deal_delay_seconds=70)), first_deal_filmed=filmed)
    stage = StagedGame([play_hand(1, 2)], CASUAL, setting)
    dealt = stage.hands[0].record.start
    rows = [
        {place.seat for place in stage.at(t).piles if place.kind is PileKind.COLUMN} for t in (dealt - 20, dealt + JUST)
    ]
    assert rows == [dealt_at_first, {0, 1}]
    assert dealt == pytest.approx(start, abs=3)


def test_lake_piles_may_touch():
    def gap_mm(stage):
        aces = [pile[0].pose.at for place, pile in stage.at(stage.seconds).piles.items() if place.kind is PileKind.LAKE]
        return np.median([sorted(abs(ace - other) for other in aces)[1] for ace in aces])

    assert gap_mm(staged(home=(("piles_touch", True),))) < 100 < gap_mm(staged())


@pytest.mark.parametrize("seats", range(2, 7))
def test_an_oval_table_holds_its_seats_apart_and_on_the_table(seats):
    for seed in range(6):
        rng = np.random.default_rng(seed)
        layout = lay_out(replace(any_setting(rng, seats), round_table=True, oval=1.4), 4, rng)
        assert layout.table.real == pytest.approx(1.4 * layout.table.imag)
        for mat, other in itertools.permutations(layout.mats, 2):
            piles = np.array([other.frame.point(at) for at in (*other.columns, other.nertz, other.waste)])
            assert mat.distance(piles).min() > 30
            assert np.hypot(piles.real / layout.table.real, piles.imag / layout.table.imag).max() < 0.97


def test_each_partner_lays_their_own_cards():
    stage = staged(Manner(partners=True), style=PlayStyle.TEAM)
    for play in lake_plays(stage):
        at = played_card(stage, play, play.t + JUST).pose.at
        player = 2 * play.seat + (play.role is Role.RUNNER)
        assert min(abs(arm.pose.at - at) for arm in stage.at(play.t).arms if arm.player == player) < 30


def test_a_card_lifted_after_the_call_still_lies_in_its_place_at_the_call():
    stages = (staged(Manner(run_on_seconds=2), seed=seed, style=PlayStyle.TWO_HANDS) for seed in range(12))
    late = [(stage, play) for stage in stages for play in stage.hands[0].actions if play.foul]
    assert any(play.lifted < stage.hands[0].call.t + 0.6 for stage, play in late)
    assert all(played_card(stage, play, stage.hands[0].call.t).place.kind is not PileKind.LOOSE for stage, play in late)


def test_in_a_stall_the_cards_lie_still_and_people_talk():
    stage = staged(patience=Patience(8, 10))
    stall = stage.hands[0].stalls[0]
    assert not [t for t in stage.changes if stall.start + 1.5 < t < stall.end - 1]
    assert [shout for shout in stage.shouts if stall.start < shout.t < stall.end and shout.loudness < 0.3]


def test_a_call_may_be_no_louder_than_talk_and_the_groans_far_louder():
    stage = staged(home=(("call_loudness", TALK_LOUDNESS), ("groan_loudness", 1.5), ("remarks_a_minute", 10)))
    call = stage.hands[0].call.t
    remarks = [shout.loudness for shout in stage.shouts if shout.loudness < 0.5 and not shout.says_nertz]
    assert 0 < stage.loudness(call + 0.1) < max(remarks)
    assert max(stage.loudness(call + after) for after in np.arange(0.6, 2.2, 0.1)) > 1


@pytest.fixture(scope="module")
def lifelike():
    return [any_stage(np.random.default_rng(seed), cheats=PLANTABLE[:3], lifelike=True) for seed in range(9)]


def test_lifelike_hands_last_from_one_to_eight_minutes(lifelike):
    lengths = sorted(stage.hands[0].end - stage.hands[0].record.start for stage in lifelike)
    assert 60 < lengths[0] < 120
    assert 300 < lengths[-1] < 485
    assert any(stage.hands[0].stalls for stage in lifelike)
    assert any(stage.hands[0].uncounted(stage.rules) for stage in lifelike)


def test_in_a_lifelike_game_no_card_is_lost_and_each_lands_on_time(lifelike):
    for stage in lifelike:
        expected = Counter(itertools.product(DECK, range(len(stage.layout.mats))))
        for t in np.linspace(0, stage.seconds, 15):
            assert Counter(card[:2] for card in every_card(stage.at(t))) == expected
        for play in lake_plays(stage):
            assert played_card(stage, play, play.t + JUST).place == PileId(PileKind.LAKE, None, play.target.pile)


def test_every_field_of_a_lifelike_setting_is_drawn_at_random():
    settings = [any_setting(np.random.default_rng(seed), 2, lifelike=True) for seed in range(40)]
    for drawn in (settings, [setting.seats[0] for setting in settings]):
        assert [name for name in vars(drawn[0]) if len({getattr(one, name) for one in drawn}) < 2] == []
