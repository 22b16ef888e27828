"""The Learning workspace's settings and views."""
