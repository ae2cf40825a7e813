"""The database of the course site."""
