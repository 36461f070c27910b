"""Judging: the requirements, pins and verdicts."""
