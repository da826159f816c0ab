"""The dashboard's figures. Every query has a ceiling, so its cost does not grow with the store."""
