"""Hold the figures of `nertzcam evaluate --json`, on standard input, to what has been reached on seeds 1000 to 1039.

Nothing is fitted on those seeds, but their failures have been studied.
"""

import json
import sys

LEAST = {
    "exact_seats": 0.81,
    "exact_seats_once_answered": 0.97,
    "sure_seats": 0.4,
    "calls": 0.92,
    "lake_recall": 0.97,
    "ranges_that_hold": 0.97,
    "slide_under_recall": 0.74,
    "premature_calls_asked_about": 0.8,
    "late_plays_flagged": 0.55,
    "illegal_lake_recall": 0.8,
    "illegal_river_recall": 0.8,
}
MOST = {"silent_errors": 0, "false_flags": 0, "phantoms": 0, "questions_a_hand": 2.0}

figures = json.load(sys.stdin)
print(figures)
missed = [f"{name} is under {least}" for name, least in LEAST.items() if figures[name] < least]
missed += [f"{name} is over {most}" for name, most in MOST.items() if figures[name] > most]
sys.exit("; ".join(missed) or None)
