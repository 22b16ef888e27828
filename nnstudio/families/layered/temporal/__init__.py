"""Layered networks in time: windows, NARX, Elman, Jordan, and the adaptive linear filter."""
