"""The settings and views of radial networks."""
