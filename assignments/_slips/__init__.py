"""Shared slips. Their words are in `_diagnosis/slips.messages.toml`."""
