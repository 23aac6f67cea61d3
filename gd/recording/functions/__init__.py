"""Find the cases of a function."""
