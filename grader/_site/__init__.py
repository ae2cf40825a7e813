"""The course site's plain HTTP routes."""
