"""Reading tables and pictures, and exporting them."""
