"""Marking by people: written answers with rubrics, requests for another look, and held students."""
