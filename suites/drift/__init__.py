"""Measures what a correct migration does to recall, for test_drift.py."""
