"""Autoencoders and Hebbian neurons."""
