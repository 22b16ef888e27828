"""The Dynamics workspace."""
