"""Work out who sits where."""
