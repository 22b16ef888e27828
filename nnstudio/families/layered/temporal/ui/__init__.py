"""The views of networks in time."""
