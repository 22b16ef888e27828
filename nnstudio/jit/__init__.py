"""Compiling kernels, keeping them on disk, and the arithmetic that they share."""
