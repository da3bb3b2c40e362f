"""The files that carry games away and bring them in: a zip of all history, exports of a game, and score sheets."""
