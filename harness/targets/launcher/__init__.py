"""Starts real servers, guarded, and changes none of their logic.

The target's interpreter runs this package, so it uses only the standard library and relative imports.
"""
