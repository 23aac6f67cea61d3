"""Evidence in, explanation out: one file for each way of explaining."""
