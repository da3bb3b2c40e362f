"""The cards that people lay out face up after the call: what lies where, whose it is, and what it counts."""
