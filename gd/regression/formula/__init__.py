"""From a formula and a DataFrame to a model matrix, by R's rules."""
