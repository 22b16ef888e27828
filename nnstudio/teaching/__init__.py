"""Lessons, exercises and reports, for any family."""
