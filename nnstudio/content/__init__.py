"""What ships for run time: lessons, data sets, translations and the icon."""
