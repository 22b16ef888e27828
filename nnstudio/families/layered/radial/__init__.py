"""Radial networks: a fixed layer of Gaussian neurons under one layer of weights."""
