"""Compressed JSON, with each bulky record kept only once."""

import hashlib
import json
import zlib
from collections.abc import Callable
from typing import Any

from campaigns.records import Record, decode, encode_fields


def pack(data: Any) -> bytes:
    return zlib.compress(json.dumps(data, separators=(",", ":"), ensure_ascii=False).encode())


def unpack(body: bytes) -> Any:
    return json.loads(zlib.decompress(body))


class Parts:
    """Hands back the same object for the same key, so a table's caches last the whole battle."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._records: dict[str, Record] = {}
        self._keys: dict[int, tuple[str, Record]] = {}
        self.unsaved: dict[str, bytes] = {}

    def share(self, record: Record) -> str:
        if id(record) not in self._keys:
            data = encode_fields(record, self.share)
            key = hashlib.sha256(json.dumps(data).encode()).hexdigest()[:20]
            self.unsaved[key] = pack(data)
            self._remember(key, record)
        return self._keys[id(record)][0]

    def fetch(self, key: str) -> Record:
        if key not in self._records:
            body = self.unsaved.get(key) or self._read(key)
            self._remember(key, decode(unpack(body), self.fetch))
        return self._records[key]

    def _remember(self, key: str, record: Record) -> None:
        self._records[key] = record
        self._keys[id(record)] = (key, record)

    def forget(self) -> None:
        """Let go of finished battles, whose tables hold large caches."""
        self._records.clear()
        self._keys.clear()
