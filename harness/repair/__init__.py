"""Diagnoses and rebuilds a user's own stores."""
