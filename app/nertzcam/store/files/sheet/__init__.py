"""Read a score sheet as people keep one: its text into `cells`, those into `columns`, and its rows into `games`."""
