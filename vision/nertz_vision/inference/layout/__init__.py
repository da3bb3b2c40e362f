"""Which pile is whose, and seats that keep their numbers from hand to hand."""
