"""Runs other people's Python, always in a child process."""
