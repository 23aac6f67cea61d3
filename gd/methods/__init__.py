"""The tutorial's algorithms."""
