"""The first seconds of the application, and what it says about itself."""
