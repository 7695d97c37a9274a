"""Binary parcels for the browser. Each is named by its digest, so that one which has not changed is not sent again.

On the wire, a parcel is its digest, the length of its JSON, that JSON, and the arrays that the JSON points at.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from mds_core.support.lazy import lazy

DIGEST_LENGTH = 32
# A typed array must start at a multiple of its items' size.
ALIGNMENT = 8


@dataclass(frozen=True, eq=False, repr=False)
class Parcel:
    text: str
    arrays: bytes

    @lazy
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode() + self.arrays).hexdigest()[:DIGEST_LENGTH]

    def __bytes__(self) -> bytes:
        return self.digest.encode() + len(self.text).to_bytes(4, "little") + self.text.encode() + self.arrays


def pack(content: object) -> Parcel:
    """Whatever JSON can hold, and flat arrays. Whole numbers go as 32 bits."""
    arrays = bytearray()

    def point_at(value: np.ndarray | np.generic) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        kind = "i4" if value.dtype.kind in "iub" else "f4" if value.dtype == np.float32 else "f8"
        arrays.extend(bytes(-len(arrays) % ALIGNMENT))
        pointer = {"$array": kind, "start": len(arrays), "length": value.size}
        arrays.extend(np.ascontiguousarray(value, f"<{kind}").tobytes())
        return pointer

    text = json.dumps(content, default=point_at, separators=(",", ":"))
    return Parcel(text, bytes(arrays))
