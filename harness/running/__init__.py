"""Running scenarios on a target under pytest."""
