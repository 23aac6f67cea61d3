"""Domains: what kind of input a lesson takes, and drawing more of it."""
