"""The harness: it runs scenarios on a target and judges them. These import names are not public."""
