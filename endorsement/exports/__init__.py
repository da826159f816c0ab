"""Taking facts out as files."""
