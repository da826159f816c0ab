"""What the screens about a subject or a fact read and ask."""
