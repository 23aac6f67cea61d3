"""From a lesson to a golden: targets, cases and R's answers."""
