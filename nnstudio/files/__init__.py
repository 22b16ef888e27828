"""The project format, importers and exporters."""

PUBLIC = {
    "files.project_file": ["save", "load"],
    "files.matrices": ["read_matrix", "parse_matrix"],
    "files.patterns": ["read_patterns"],
    "files.datasets": ["read_dataset", "read_series"],
    "files.export": ["write_matrix"],
}
