"""Scenarios as data, and the driver that performs them."""
