"""Lab reports and exercise variants."""
