"""Whose each card is, and the counts that follow from that and from what people say."""
