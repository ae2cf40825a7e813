"""All that involves a student. Its public surface is the `gabarito` command; every module here is private."""
