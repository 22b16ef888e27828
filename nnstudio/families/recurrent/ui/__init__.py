"""The Dynamics workspace's settings and views."""
