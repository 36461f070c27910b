"""How each step is performed, a family of steps to a module."""
