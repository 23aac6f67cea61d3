"""Runs R: the session, its R code, and installing it."""
