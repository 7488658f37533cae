"""Text from a save or a file is shown as text: a terminal never gets its control characters."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """As long as `text`, so that columns and styles keep their places."""
    return _CONTROLS.sub("\ufffd", text)
