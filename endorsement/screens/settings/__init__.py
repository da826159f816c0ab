"""Forms and lists that the settings pages share."""
