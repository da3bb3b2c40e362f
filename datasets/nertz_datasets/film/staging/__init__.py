"""Where every card and arm is at any time in a bots' game, with no pixels. `stage` puts the rest together."""
