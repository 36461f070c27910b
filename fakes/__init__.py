"""Stand-ins for the model provider and for Agent Zero."""
