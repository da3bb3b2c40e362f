"""Save each hand's video and sightings."""
