"""What every part shares: values, parameters, messages, data sets, and what a family is."""
