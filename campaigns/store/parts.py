"""Compressed JSON, with each bulky record kept only once."""

import hashlib
import json
import re
import zlib
from collections.abc import Callable
from typing import Any

from campaigns.errors import Refusal
from campaigns.records import Record, decode, encode_fields

MAX_BYTES = 32_000_000


def pack(data: Any) -> bytes:
    raw = json.dumps(data, separators=(",", ":"), ensure_ascii=False).encode()
    if len(raw) > MAX_BYTES:
        raise Refusal("This game is too large to save. Play it with fewer units or less terrain.")
    return zlib.compress(raw)


def unpack(body: bytes) -> Any:
    stream = zlib.decompressobj()
    raw = stream.decompress(body, MAX_BYTES + 1)
    if len(raw) > MAX_BYTES or not stream.eof:
        raise ValueError("too large, or cut short")
    data = json.loads(raw.decode())
    if re.search(rb"\\u[dD]", raw):
        # Raises for half a surrogate pair, which could be neither shown nor saved again.
        json.dumps(data, ensure_ascii=False).encode()
    return data


def key_of(data: Any) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:20]


class Parts:
    """Hands back the same object for the same key, so a table's caches last the whole battle."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._records: dict[str, Record] = {}
        self._keys: dict[int, tuple[str, Record]] = {}
        self._reading: set[str] = set()
        self.unsaved: dict[str, bytes] = {}

    def share(self, record: Record) -> str:
        if id(record) not in self._keys:
            data = encode_fields(record, self.share)
            key = key_of(data)
            self.unsaved[key] = pack(data)
            self._remember(key, record)
        return self._keys[id(record)][0]

    def fetch(self, key: str) -> Record | None:
        """None for a record that an upgrade drops."""
        if key not in self._records:
            if key in self._reading:
                raise ValueError("a part holds itself")
            self._reading.add(key)
            try:
                record = decode(unpack(self.unsaved.get(key) or self._read(key)), self.fetch)
            finally:
                self._reading.remove(key)
            if record is None:
                return None
            if not isinstance(record, Record):
                raise TypeError("a part is not a record")
            self._remember(key, record)
        return self._records[key]

    def _remember(self, key: str, record: Record) -> None:
        self._records[key] = record
        self._keys[id(record)] = (key, record)

    def forget(self) -> None:
        """Let go of finished battles, whose tables hold large caches."""
        self._records.clear()
        self._keys.clear()
