"""The one loop from a candidate and its cases to verdicts."""
