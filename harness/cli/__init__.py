"""The a0-conformance command."""
