"""R's behaviour where Python has none."""
