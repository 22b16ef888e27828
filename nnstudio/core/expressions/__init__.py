"""Formulas that the user types. They are parsed into trees of listed operations, and never run."""
