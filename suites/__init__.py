"""What is asked of Agent Zero."""
