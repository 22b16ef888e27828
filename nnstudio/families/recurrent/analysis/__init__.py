"""A network's whole behaviour: state spaces, equilibria, maps and experiments."""
