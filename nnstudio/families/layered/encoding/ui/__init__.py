"""The views of autoencoders and Hebbian neurons."""
