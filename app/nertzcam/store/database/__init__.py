"""The SQLite file: its tables, a game as their rows, and opening it."""
