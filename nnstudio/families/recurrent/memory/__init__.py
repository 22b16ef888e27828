"""Patterns, the rules that store them, and recall."""
