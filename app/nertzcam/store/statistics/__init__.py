"""What is worked out from games, for the lists of them and for each person's record."""
