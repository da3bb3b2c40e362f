"""The lake's piles, card by card."""
