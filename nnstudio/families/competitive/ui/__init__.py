"""The views and settings of the Self-organisation workspace."""
