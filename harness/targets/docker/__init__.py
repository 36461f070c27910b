"""The Docker targets: a launcher in a container that has no network, behind its standard streams."""
