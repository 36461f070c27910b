"""Agent Zero's store format."""
