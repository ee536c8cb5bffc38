"""Hashes that stay the same across machines and releases. Call keys and labels depend on them."""

import hashlib
import json
from pathlib import Path

# Values are never circular, and looking for that is a fifth of the time.
ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False, check_circular=False)


def canonical(value: object) -> str:
    """One JSON spelling for each value: sorted keys, no spaces, ASCII."""
    return ENCODER.encode(value)


def digest(value: object) -> str:
    """SHA-256 of a value's canonical JSON."""
    return hashlib.sha256(canonical(value).encode()).hexdigest()


def digest_with(fields: dict[str, object], name: str, spelled: str) -> str:
    """The `digest` of the fields and one more, whose canonical JSON is known already."""
    before = canonical({key: value for key, value in fields.items() if key < name})[1:-1]
    after = canonical({key: value for key, value in fields.items() if key > name})[1:-1]
    text = ",".join(filter(None, (before, f"{canonical(name)}:{spelled}", after)))
    return hashlib.sha256(f"{{{text}}}".encode()).hexdigest()


def file_hash(path: Path) -> str:
    """SHA-256 of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seed(*parts: object) -> int:
    """A random seed fixed by its arguments."""
    return int(digest(parts)[:16], 16)


def text_code(text: str) -> str:
    """Stands in judges' prompts, so its recipe must never change."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
