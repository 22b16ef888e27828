"""Lessons in the window: the gallery, the panel beside the views, and the editor."""
