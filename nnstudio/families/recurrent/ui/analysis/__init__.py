"""Views of a network's whole behaviour."""
