"""The Learning workspace."""
