"""Experiments and races, and the numbers behind the views of a run."""
