"""Find the cases of a script's results."""
