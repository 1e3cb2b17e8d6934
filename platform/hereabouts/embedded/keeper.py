"""A small process that runs one embedded server for as long as any command uses it.

Each command holds a shared lock on one file. The keeper waits for that lock to itself, so it learns that the last
command has ended, however it ended.
"""

import fcntl
import logging
import sys
import threading
from pathlib import Path

from hereabouts.embedded.folder import DataFolder, StartError
from hereabouts.embedded.servers import SERVERS
from hereabouts.processes import stop_all


def keep(folder: DataFolder, name: str) -> None:
    server = SERVERS[name](folder)
    users = folder.lock(f"{name}-users").open("a")
    unused = threading.Thread(target=fcntl.flock, args=(users, fcntl.LOCK_EX), daemon=True)
    unused.start()
    while unused.is_alive():
        server.keep_alive()
        if server.short_lives > 3:
            raise StartError(f"The embedded {name} server does not start: see {folder.log(name)}.")
        unused.join(0.2)
    stop_all([server], patience=120)


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    try:
        keep(DataFolder(Path(sys.argv[1])), sys.argv[2])
    except StartError as error:
        sys.exit(str(error))
