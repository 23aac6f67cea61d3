"""The tutorial's algorithms and R's arithmetic."""
