"""A user's file as bytes or text: unpacked, decoded, and within the limits."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path

from ..errors import InputError, choose_from

MB = 2**20
MAX_FILE_BYTES = 1024 * MB  # on disk, and again once unpacked
MAX_TEXT_CHARACTERS = 2_000_000

# Unicode, and what Excel calls CSV on Windows in each region and on a Mac. Rarer candidates only attract wrong guesses.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)),
    *("gb18030", "big5hkscs", "mac-roman"),
)


def shown(path: Path) -> str:
    """A path as messages give it: short where it is under the current folder."""
    try:
        return str(path.relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)


def too_large(path: Path, limit: int) -> InputError:
    return InputError(f"{shown(path)} holds more than {limit // MB:,} MB, the limit. Split it into smaller files.")


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    limit = limit or MAX_FILE_BYTES
    try:
        if path.stat().st_size > limit:
            raise too_large(path, limit)
        with path.open("rb") as file:
            data = file.read() if path.is_file() else file.read(limit + 1)  # a pipe has no size
    except FileNotFoundError:
        raise InputError(f"{shown(path)} does not exist. {nearest_file(path)}") from None
    except OSError as error:
        raise InputError(f"{shown(path)} cannot be read: {error.strerror}. Name a readable file.") from None
    if len(data) > limit:
        raise too_large(path, limit)
    return _gunzip(path, data, limit) if data.startswith(b"\x1f\x8b") else data


def nearest_file(path: Path) -> str:
    try:
        remedy = choose_from(path.name, (each.name for each in path.parent.iterdir()))
    except OSError:
        remedy = ""
    return remedy if remedy.startswith("Did") else "Check the path."


def _gunzip(path: Path, data: bytes, limit: int) -> bytes:
    try:
        # Measured before it is kept, so that a bomb costs no memory.
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            if file.seek(limit + 1) > limit:
                raise too_large(path, limit)
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{shown(path)} is a damaged or incomplete gzip file. Save or copy it again.") from None


def open_zip(path: Path, data: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"{shown(path)} is damaged or incomplete. Save or copy it again.") from None
    if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
        raise too_large(path, MAX_FILE_BYTES)
    return archive


def decode(path: Path, data: bytes) -> tuple[str, str | None]:
    """The text, with \\n for every line end, and a warning where the encoding had to be guessed."""
    import chardet

    # Lines of plain ASCII are the same in every candidate, and would drown out the few that differ.
    sample = bytearray()
    # UTF-16 has zero bytes on every line. A stray one would make its line look like UTF-16.
    stray = data.isascii() and data.count(0) <= data.count(b"\n")
    for part in io.BytesIO(data):
        if not part.isascii() or (b"\0" in part and not stray):
            sample += part
        if len(sample) > MB:  # more than chardet looks at
            break
    encoding = chardet.detect(bytes(sample), include_encodings=ENCODINGS, compat_names=False)["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise _unclear(path, data.count(b"\n", 0, error.start) + 1) from None
    warning = None if encoding.startswith("utf") else _guessed(path, data, text, encoding)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files joined end to end have a byte order mark at the start of each part.
    text = text.lstrip("\ufeff").replace("\n\ufeff", "\n").rstrip("\x1a\x00")
    if fenced := re.fullmatch(r"\s*```\w*(\n.*\n)```\s*", text, re.DOTALL):  # as copied from a chat
        text = fenced[1]
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise InputError(f"{shown(path)}, line {line}: a zero byte shows that this is not text. Save it as UTF-8 text.")
    return text, warning


def _guessed(path: Path, data: bytes, text: str, encoding: str) -> str:
    """The warning for an older encoding. A file that is UTF-8 for the most part is refused: that part is garbled."""
    as_utf8 = data.decode(errors="replace")
    line = as_utf8.count("\n", 0, as_utf8.find("\ufffd")) + 1
    if len(re.findall(r"[^\x00-\x7f]", as_utf8)) >= 2 * as_utf8.count("\ufffd"):
        raise _unclear(path, line)
    example = re.search(r"[!-~]{0,12}[^\x00-\x7f]\S{0,12}", text)
    return (
        f"{shown(path)} is not UTF-8, so it was read as {encoding}: line {line} has "
        f"'{example[0] if example else ''}'. If that is wrong, save the file as UTF-8."
    )


def _unclear(path: Path, line: int) -> InputError:
    return InputError(
        f"{shown(path)}, line {line}: the text is damaged, or its encoding is mixed or unclear. "
        "Save it as UTF-8 (in Excel, 'CSV UTF-8')."
    )
