"""Users' text, made safe to show."""


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)
