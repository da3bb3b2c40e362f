"""A hand's plays as people have corrected them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from nertz_engine import (
    Behind,
    Card,
    Column,
    Count,
    Event,
    Hand,
    HandResult,
    Lake,
    Pile,
    Play,
    Rules,
    SeatScore,
    Source,
    Target,
    Verdict,
    judge_hand,
)
from nertz_engine.disputes import same_moment
from nertzcam.output.game_json import card_name
from nertzcam.record.changes import ActualPlay, Added, AddedPlay, Corrected, PlayId, SeenPlay
from nertzcam.record.fields import Origin
from nertzcam.record.logged import Effect, Effects, LoggedChange, place_of

_Bounds = tuple[int, int] | None


@dataclass(frozen=True)
class KnownPlay:
    """A play before and after corrections.

    `first` is as the camera saw it or as it was added. `now` is None once it has been removed.
    """

    id: PlayId
    first: Play
    now: Play | None


def find_play(plays: Sequence[KnownPlay], wanted: PlayId) -> KnownPlay | None:
    if isinstance(wanted, AddedPlay):
        return next((play for play in plays if play.id == wanted), None)
    card = parse_card(wanted.card)
    alike = (
        play
        for play in plays
        if isinstance(play.id, SeenPlay)
        and play.id.place == wanted.place
        and card in play.first.cards
        and same_moment(play.first.t, wanted.t)
    )
    return min(alike, key=lambda play: abs(play.first.t - wanted.t), default=None)


def known_plays(
    hand: Hand, seat_at: Mapping[int, int], logged: Sequence[LoggedChange]
) -> tuple[list[KnownPlay], Effects]:
    """The camera's plays and then the added ones, each with its latest correction.

    The effects say which corrections no longer hold.
    """
    plays = [KnownPlay(_seen_id(play, seat_at), play, play) for play in hand.events if isinstance(play, Play)]
    effects: Effects = {}
    latest: dict[int, LoggedChange] = {}
    for each in logged:
        if isinstance(change := each.change, Added):
            play = Play(change.t, change.seat, (parse_card(change.card),), _source(change.origin), _target(change))
            latest[len(plays)] = each
            plays.append(KnownPlay(AddedPlay(entry=each.entry), play, play))
        elif isinstance(change, Corrected):
            if not (known := find_play(plays, change.play)):
                effects[each.key] = Effect.LAPSED
                continue
            index = plays.index(known)
            if earlier := latest.get(index):
                effects[earlier.key] = Effect.REPLACED
            latest[index] = each
            now = _corrected(known.first, change.play, change.truth) if change.truth else None
            plays[index] = replace(known, now=now)
    return plays, effects


def with_plays(hand: Hand, plays: Sequence[KnownPlay], rules: Rules) -> tuple[Hand, list[KnownPlay]]:
    """The hand with its plays corrected, and those plays. The camera's counts are adjusted to match."""
    theirs = {play.now for play in plays if play.now is not play.first or isinstance(play.id, AddedPlay)}
    if not theirs:
        return hand, list(plays)
    before = judge_hand(hand, rules)
    after = judge_hand(replace(hand, events=tuple(_events(hand, plays))), rules)
    # Removing or changing a card makes the next on its pile look wrong, which is no fault of whoever played that.
    spoiled = _fouls(after) - _fouls(before) - theirs
    excused = [replace(p, now=replace(p.now, doubtful=True)) if p.now and p.now in spoiled else p for p in plays]
    was, now = ({score.seat: score for score in result.scores} for result in (before, after))
    counts = tuple(_following(count, was[count.seat], now[count.seat]) for count in hand.counts)
    return replace(hand, events=tuple(_events(hand, excused)), counts=counts), excused


def parse_card(name: str | None) -> Card | None:
    return Card.parse(name) if name else None


def origin_of(source: Source) -> Origin | None:
    if isinstance(source, Column):
        return "river"
    return None if source is None else "nertz" if source is Pile.NERTZ else "waste"


def as_actual_play(play: Play | None) -> ActualPlay | None:
    """The play as a correction would state it. It is not validated, since the card may be unread."""
    if not play:
        return None
    return ActualPlay.model_construct(seat=play.seat, card=card_name(play.cards[0]), origin=origin_of(play.source))


def _events(hand: Hand, plays: Sequence[KnownPlay]) -> Iterator[Event]:
    """The hand's events with the corrected plays.

    Each play keeps its position, since events with the same time are taken as listed.
    """
    revised = (play.now for play in plays)
    yield from filter(None, [next(revised) if isinstance(event, Play) else event for event in hand.events])
    yield from filter(None, revised)


def _seen_id(play: Play, seat_at: Mapping[int, int]) -> SeenPlay:
    return SeenPlay(t=play.t, place=place_of(play.seat, seat_at), card=card_name(play.cards[0]))


def _source(origin: Origin | None) -> Source:
    return origin and (Column(None) if origin == "river" else Pile(origin))


def _target(added: Added) -> Target:
    if added.to == "behind" and added.pile is not None:
        return Behind(added.pile)
    return Lake(added.pile) if added.to == "lake" else Column(added.pile)


def _corrected(play: Play, named: PlayId, truth: ActualPlay) -> Play:
    meant = parse_card(named.card) if isinstance(named, SeenPlay) else play.cards[0]
    cards = tuple(parse_card(truth.card) if card == meant else card for card in play.cards)
    same_source = truth.seat == play.seat and truth.origin == origin_of(play.source)
    return replace(play, seat=truth.seat, cards=cards, source=play.source if same_source else _source(truth.origin))


def _fouls(result: HandResult) -> set[Event]:
    return {entry.event for entry in result.judged if entry.judgement.verdict is Verdict.ILLEGAL}


def _following(count: Count, was: SeatScore, now: SeatScore) -> Count:
    return replace(
        count,
        lake_range=_moved(count.lake_range, now.lake - was.lake),
        nertz_range=_moved(count.nertz_range, now.nertz_left - was.nertz_left),
    )


def _moved(bounds: _Bounds, by: int) -> _Bounds:
    """Shift a range that holds one number. A wider one stays, since the correction may be of the very card in doubt."""
    return (max(bounds[0] + by, 0),) * 2 if bounds and bounds[0] == bounds[1] else bounds
