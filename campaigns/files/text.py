"""A user's file as bytes, as text and as TOML, within the limits."""

import codecs
import re
import tomllib
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from campaigns.errors import BadFile

MAX_BYTES, MAX_DEPTH = 1_000_000, 20
# What Windows saves plain text in outside the West: Central European, Cyrillic and Greek.
_CODE_PAGES = ["cp1250", "cp1251", "cp1253"]
# Such text read as Western has runs of accented letters, or signs inside its words.
_NOT_WESTERN = re.compile(r"[À-ÿ]{4}|\b[À-ÿ]{3}\b|[£¥¯][a-zà-ÿ]{2}|[a-zà-ÿ][³¹¿Ÿ][a-zà-ÿ]")
_STRINGS_AND_COMMENTS = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|'{3}.*?(?:'{3,5}|\Z)'''
    r"""|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*'?|#[^\n]*""",
    re.DOTALL,
)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadFile(str(path), [f"cannot be read ({error.strerror}). Check the path."]) from None
    if len(raw) > MAX_BYTES:
        raise BadFile(str(path), [f"is over {MAX_BYTES:,} bytes. Check that it is the right file."])
    return raw


def decoded(raw: bytes, declared: str = "utf-8") -> tuple[str, list[str]]:
    """Text, however an editor saved it, and a note if its encoding had to be guessed."""
    encodings, notes = ["utf-8-sig", declared], []
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif 0 in raw[:2]:
        encodings = ["utf-16-le" if raw[0] else "utf-16-be"]
    for encoding in encodings:
        with suppress(UnicodeError, LookupError):
            text = raw.decode(encoding)
            break
    else:
        page = _code_page(raw)
        text = raw.decode(page, errors="replace")
        notes.append(
            f"The file is not UTF-8, so it was read as Windows-{page[2:]}. "
            "If a name looks wrong, save it as UTF-8."
        )
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n"), notes


def _code_page(raw: bytes) -> str:
    """Detection is unsure of a few short names, so text that reads well as Western is left so."""
    if not _NOT_WESTERN.search(raw.decode("cp1252", errors="replace")):
        return "cp1252"
    from charset_normalizer import from_bytes

    # The English keys around the names would drown them, so the names are judged alone.
    words = [word for word in re.findall(rb"[A-Za-z\x80-\xff]+", raw) if not word.isascii()]
    sample = (b" ".join(words) + b" ")[:2000]
    best = from_bytes(sample * (500 // len(sample) + 1), cp_isolation=_CODE_PAGES).best()
    return best.encoding if best else _CODE_PAGES[0]


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError with the cause."""
    too_deep = ValueError(f"it is nested too deeply (over {MAX_DEPTH} levels)")
    # tomllib's memory grows with the square of a dotted key's length, so they are counted first.
    keys = re.split(r"[=,\n]", _STRINGS_AND_COMMENTS.sub("", text))
    if any(key.count(".") >= MAX_DEPTH for key in keys):
        raise too_deep
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        inner = [v for each in level for v in (each.values() if isinstance(each, dict) else each)]
        # Python refuses to print a number of thousands of digits.
        if any(isinstance(value, int) and value.bit_length() > 1000 for value in inner):
            raise ValueError("a number is too long")
        level = [value for value in inner if isinstance(value, dict | list)]
    if level:
        raise too_deep
    return data


def read_toml(path: Path, notes: list[str] | None = None) -> dict[str, Any]:
    text, guessed = decoded(read_bytes(path))
    if notes is not None:
        notes += guessed
    try:
        return parse_toml(text.replace("\xa0", " "))
    except ValueError as error:
        raise BadFile(str(path), [f"is not TOML: {error}. Correct it there."]) from None
