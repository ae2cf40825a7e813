"""Who is visiting the course site: access codes, sessions and OpenID Connect."""
