"""Whether the hand is over: its phase, the call, and stalls."""
