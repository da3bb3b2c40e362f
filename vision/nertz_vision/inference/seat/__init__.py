"""One deck: its river, Nertz pile and stream, its look, and the arms that carry its cards."""
