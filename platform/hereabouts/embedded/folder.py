"""Where things lie in the data folder."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path


class StartError(Exception):
    """The site cannot start. The message is one line: the cause and the step to take."""


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def sockets(self) -> Path:
        # A socket's path is limited to about 100 bytes, and goes unquoted into URLs and option lists.
        if re.fullmatch(r"[\w/.-]{1,75}", str(self.path), re.ASCII):
            return self.path / "run"
        return Path("/tmp") / f"hereabouts-{hashlib.sha256(bytes(self.path)).hexdigest()[:16]}"

    @property
    def valkey_socket(self) -> Path:
        return self.sockets / "valkey.sock"

    def lock(self, name: str) -> Path:
        return self.path / "run" / f"{name}.lock"

    def log(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"

    def create(self) -> None:
        """The servers trust whoever reaches their sockets, so these folders are the owner's alone."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            for folder in (self.path / "run", self.path / "logs", self.sockets):
                folder.mkdir(mode=0o700, exist_ok=True)
                if folder.lstat().st_uid != os.geteuid():
                    raise StartError(f"{folder} belongs to another user: run as that user, or set HEREABOUTS_HOME.")
        except OSError as error:
            raise StartError(
                f"Cannot use {self.path} as the data folder ({error.strerror}): set HEREABOUTS_HOME."
            ) from None
