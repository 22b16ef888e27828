"""Blocks written as PDF, Word and HTML."""
