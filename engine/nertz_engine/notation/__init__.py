"""The text form of a game, which docs/notation.md describes."""

FORMAT = 3
