"""The project format, importers and exporters."""

PUBLIC: dict[str, list[str]] = {}
