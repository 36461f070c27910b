"""Reports, all drawn from a result."""
