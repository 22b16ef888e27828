"""Opening, saving, importing and exporting in the window."""
