"""How a target is hosted and how a release is spoken to."""
