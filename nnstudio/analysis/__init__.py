"""A network's whole behaviour: state spaces, equilibria, maps and experiments."""

PUBLIC: dict[str, list[str]] = {}
