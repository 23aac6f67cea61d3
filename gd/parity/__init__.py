"""Values, comparison, suites, goldens and verdicts; knows no particular lesson."""
