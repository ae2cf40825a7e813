"""Module names that stored courses hold, in `nbgrader_config.py` and in graded notebooks. They must keep importing."""
