"""Open a file safely: unpack it within limits, and decode its text."""

import codecs
import gzip
import io
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import charset_normalizer

from foundation.imports.reports import Stopped

MEGABYTE = 1 << 20
MAX_BYTES = 4096 * MEGABYTE
MAX_RATIO = 100
ALWAYS_ALLOWED = 64 * MEGABYTE
MAX_MEMBERS = 600_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
ENCODING_SAMPLE = 32 * MEGABYTE
TABLES = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson", ".xml", ".geojson", ".xlsx")


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(65_536)


def check_unpacked_size(size: int, path: Path) -> None:
    limit = min(MAX_BYTES, max(ALWAYS_ALLOWED, MAX_RATIO * path.stat().st_size))
    if size > limit:
        raise Stopped(f"The file unpacks to more than {limit // MEGABYTE:,} MB, which is too much for its size.")


def open_archive(path: Path) -> zipfile.ZipFile:
    """zipfile never reads more than a member's declared size, so the declared sizes are what to check."""
    archive = zipfile.ZipFile(path)
    if len(archive.infolist()) > MAX_MEMBERS:
        raise Stopped(f"The archive holds more than {MAX_MEMBERS:,} files.")
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise Stopped("The archive needs a password. Unpack it first.")
    check_unpacked_size(sum(member.file_size for member in archive.infolist()), path)
    return archive


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The file itself, or what a gzip file or a zip of one table holds."""
    try:
        with tempfile.NamedTemporaryFile(prefix="hereabouts-import-") as copy:
            packed = _packed_content(path)
            if packed:
                with packed:
                    while block := packed.read(MEGABYTE):
                        copy.write(block)
                        check_unpacked_size(copy.tell(), path)
                copy.flush()
            yield Path(copy.name) if packed else path
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise Stopped(f"The archive is damaged or cut short: {error}.") from None


def _packed_content(path: Path) -> IO[bytes] | gzip.GzipFile | None:
    start = first_bytes(path)
    if start.startswith(b"\x1f\x8b"):
        return gzip.open(path)
    if start.startswith(b"PK\x03\x04"):
        with open_archive(path) as archive:
            names = [name for name in archive.namelist() if not name.startswith("__MACOSX") and name[-1:] != "/"]
            if len(names) == 1 and names[0].lower().endswith(TABLES):
                return archive.open(names[0])
    return None


def encoding_named(name: str) -> str:
    try:
        "a".encode(name or "utf-8")
    except LookupError:
        raise ValueError(f"{name!r} is not a text encoding.") from None
    return name and codecs.lookup(name).name.replace("utf-8", "utf_8")


@contextmanager
def open_text(path: Path, encoding: str = "") -> Iterator[io.TextIOWrapper]:
    with path.open("rb") as file:
        encoding = encoding or _encoding_of(file.read(ENCODING_SAMPLE))
        file.seek(0)
        try:
            yield io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf_8" else encoding, newline="")
        except UnicodeError:
            raise Stopped(f"The text is not {encoding}. Name its encoding, such as --encoding cp1250.") from None


def share_read(text: IO[str]) -> float:
    return os.lseek(text.fileno(), 0, os.SEEK_CUR) / os.fstat(text.fileno()).st_size


def _encoding_of(sample: bytes) -> str:
    whole_lines = sample if len(sample) < ENCODING_SAMPLE else sample.rpartition(b"\n")[0]
    # Tables look like noise to the library, so its only test here is which encodings decode the bytes.
    matches = charset_normalizer.from_bytes(
        whole_lines, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    return min((match.encoding for match in matches), key=ENCODINGS.index, default="utf_8")
