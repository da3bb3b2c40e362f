"""The SQLite file: its tables, a game as their rows, and the thread that writes them."""
