"""The encodings in which English, Portuguese and Chinese text gets saved."""

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "gb18030"]
_USUAL = {"en": "cp1252", "pt": "cp1252", "zh": "gb18030"}  # where the text is not Unicode


def guess_encoding(content: bytes, language: str | None = None) -> str | None:
    """None if the bytes are not text. A short text can fit two encodings equally well, and then `language` decides."""
    from charset_normalizer import from_bytes  # slow to load, and most commands read no such text

    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    best = matches.best()
    if best is None:
        return None
    tied = {match.encoding for match in matches if match.chaos <= best.chaos}
    if language and best.encoding in _USUAL.values() and _USUAL[language] in tied:
        return _USUAL[language]
    return best.encoding
