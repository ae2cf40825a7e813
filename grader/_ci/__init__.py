"""Checking and grading on other people's machines: students' repositories, CI services and Gradescope."""
