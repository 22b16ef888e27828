"""The project, its scenes and runs, and the file that holds it."""
