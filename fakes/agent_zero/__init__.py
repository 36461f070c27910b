"""Agent Zero's HTTP API over a model of its memory, or over the reference."""
