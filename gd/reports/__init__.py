"""Renders results; decides nothing."""
