"""The encodings in which English, Portuguese and Chinese text gets saved."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb18030"]


def guess_encoding(content: bytes) -> str | None:
    """None if the bytes are not text."""
    best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    return None if best is None else best.encoding
