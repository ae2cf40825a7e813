"""Variants as files for other tools: Moodle XML, Canvas QTI and paper."""
