"""The copy report. It reads what was marked, runs no student's code and writes nothing."""
