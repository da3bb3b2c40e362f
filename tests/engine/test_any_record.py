"""Records drawn at random, most of them nonsense: the engine must write, read and judge them all."""

from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import nertz_engine as nertz
from nertz_engine import DECK, Behind, Column, Foul, Lake, Pile, judge_game, parse_game, write_game
from nertz_engine.topics import CALL_TOPICS, COUNT_TOPICS


def maybe(values):
    return st.none() | values


def several(values, least=0, most=3):
    return st.lists(values, min_size=least, max_size=most).map(tuple)


seat, index, number = st.integers(0, 2), st.integers(0, 5), st.integers(0, 14)
time = st.sampled_from([1, 1.1, 2, 5]) | st.floats(-10, 1e5)
yes_no, text, foul = st.booleans(), st.text(max_size=8), st.sampled_from(Foul)
card = maybe(st.sampled_from([card for card in DECK if card.rank in (1, 2, 3, 13)]))
column, lake = st.builds(Column, maybe(index), maybe(seat)), st.builds(Lake, maybe(index))
source, target = maybe(st.sampled_from(Pile) | column), maybe(lake | column | st.builds(Behind, index))
bounds, doubt = maybe(st.tuples(number, number)), maybe(st.sampled_from(nertz.Doubt))
of_the_table = st.sampled_from((*CALL_TOPICS, nertz.Topic.SHOUT))

play = st.builds(nertz.Play, time, seat, several(card, 1), source, target, maybe(time), yes_no)
other_event = st.one_of(
    st.builds(nertz.Stack, time, seat, several(card, 2, 2), several(source, 2, 2), lake, maybe(time), yes_no),
    st.builds(nertz.LostRace, time, seat, card, lake),
    st.builds(nertz.Turn, time, seat, card, maybe(number)),
    *(st.builds(kind, time, seat) for kind in (nertz.TurnOver, nertz.TakeBack, nertz.FalseNertz)),
    st.builds(nertz.Burn, time, seat, st.sampled_from([Pile.STREAM, Pile.NERTZ])),
    st.builds(nertz.DeadPile, time, index),
    st.builds(nertz.LakeSeen, time, index, card),
    st.builds(nertz.ColumnSeen, time, seat, index, maybe(several(card))),
    st.builds(nertz.Call, time, seat, yes_no),
    st.builds(nertz.Timeout, time, seat, text),
    st.builds(nertz.Accusation, time, seat, foul, card, maybe(seat)),
    st.builds(nertz.Audit, time, seat, maybe(number), maybe(number), yes_no),
    st.builds(nertz.Note, time, text, maybe(seat), maybe(foul)),
    st.builds(nertz.Question, time, text, maybe(seat)),
    st.builds(nertz.Question, time, text, seat, st.sampled_from(COUNT_TOPICS), doubt, card),
    st.builds(
        nertz.Question,
        time,
        text,
        st.none(),
        of_the_table,
        doubt,
        card,
        several(seat),
    ),
    st.builds(nertz.Stall, st.floats(0, 5), maybe(st.floats(5, 9))),
)
deal = st.builds(
    nertz.Deal, seat, several(maybe(several(card)), most=5), several(card), several(card), maybe(number), yes_no
)
count = st.builds(nertz.Count, seat, maybe(number), maybe(number), maybe(number), bounds, bounds, yes_no)
vote = st.builds(nertz.Vote, several(seat), several(seat))
ruling = st.builds(
    nertz.Ruling, time, seat, maybe(foul), card, maybe(st.sampled_from(nertz.Remedy)), maybe(number), maybe(vote)
)
hand = st.builds(
    nertz.Hand,
    st.lists(deal, max_size=3, unique_by=lambda dealt: dealt.seat).map(tuple),
    st.tuples(several(play, most=8), several(other_event, most=8)).map(lambda both: both[0] + both[1]),
    several(count),
    several(ruling),
    time,
    yes_no,
)
position = st.floats(-1e4, 1e4)
seats = several(st.builds(nertz.Seat, several(text, most=2), maybe(st.tuples(position, position))), 3, 3)
handicapped = replace(nertz.NNA, name="ours", slots_after_call="open_slot", handicaps=(nertz.Handicap(1, 9),))
game = st.builds(nertz.Game, seats, several(hand, 1, 1), st.sampled_from([nertz.CASUAL, nertz.NNA, handicapped]))

seeded = settings(
    max_examples=60, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


@seeded
@given(game)
def test_writing_then_parsing_changes_nothing(game):
    assert parse_game(write_game(game)) == game


@seeded
@given(game, yes_no)
def test_any_record_gets_a_score_within_its_range(game, complete):
    (result,) = judge_game(replace(game, hands=(replace(game.hands[0], complete=complete),))).hands
    assert {score.seat for score in result.scores} >= set(game.hands[0].seats)
    for score in result.scores:
        assert min(score.lake, score.nertz_left) >= 0
        assert score.score_range[0] <= score.score <= score.score_range[1]
        assert not score.sure or score.score_range[0] == score.score_range[1]
