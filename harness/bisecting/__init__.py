"""Finding the commit that changed a scenario, with `git bisect run`."""
