"""The settings and views of the memories of two layers."""
