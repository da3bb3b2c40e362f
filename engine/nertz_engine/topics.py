"""What a question can ask, and why it may have to be asked."""

from enum import StrEnum


class Topic(StrEnum):
    LAKE = "lake"
    """How many of a seat's cards are in the lake."""
    NERTZ_LEFT = "nertz_left"
    """How many cards are left in a seat's Nertz pile."""
    COUNTS = "counts"
    """Both counts of a seat, when one would not settle it."""
    CALLER = "caller"
    """Who called."""
    CALLED = "called"
    """Whether the hand was called at all."""
    RULING = "ruling"
    """How the table rules on an accusation."""
    SHOUT = "shout"
    """Who shouted too soon. It accuses no one, and bears on no score."""


COUNT_TOPICS = (Topic.LAKE, Topic.NERTZ_LEFT, Topic.COUNTS)
CALL_TOPICS = (Topic.CALLER, Topic.CALLED)


class Doubt(StrEnum):
    HIDDEN_PLAY = "hidden_play"
    TWO_OWNERS = "two_owners"
    PILE_UNSEEN = "pile_unseen"
    SEAT_UNSEEN = "seat_unseen"
    LAKE_CUT_OFF = "lake_cut_off"
    GAP = "gap"
    JOINED_LATE = "joined_late"
    CAMERA_MOVED = "camera_moved"
    HARD_TO_FOLLOW = "hard_to_follow"
    SORT_DISAGREES = "sort_disagrees"
    SPREAD_UNCLEAR = "spread_unclear"
    SPREAD_SHORT = "spread_short"
    LATE_CARD = "late_card"
    DEAD_HEAT = "dead_heat"
    IMPOSSIBLE_COUNT = "impossible_count"
    NO_CALL = "no_call"
    CALL_UNCLEAR = "call_unclear"
    SEVERAL_OUT = "several_out"
    OUT_WITHOUT_CALL = "out_without_call"
    CALLER_NOT_OUT = "caller_not_out"
    CARD_RETURNED = "card_returned"
