"""Does a study's work in a child process.

Dagster, dbt and the providers' SDKs set variables, loggers and signal handlers, and need an event loop of their own. A
notebook must get none of that, and must see an edit to a judge's file that it has already imported.
"""

import pickle
import signal
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen
from tempfile import TemporaryDirectory
from typing import Any

from ..errors import MhError


def apart(name: str, folder: Path, **options: object) -> Any:
    """Calls a function of `cli.for_python`, and passes on what it says as it says it."""
    with TemporaryDirectory() as scratch:
        exchange = Path(scratch) / "exchange"
        exchange.write_bytes(pickle.dumps((name, folder, options)))
        # With -P, a file beside the notebook cannot hide a library.
        command = [sys.executable, "-P", "-u", "-X", "utf8", "-m", "mh_pipeline.cli.for_python", str(exchange)]
        with Popen(command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, encoding="utf-8", errors="replace") as child:
            try:
                for line in child.stdout or ():
                    print(line, end="", flush=True)
            except BaseException:
                child.send_signal(signal.SIGTERM)
                print(child.communicate()[0], end="")
                raise
        if child.returncode:
            raise MhError(f"mh stopped with status {child.returncode}, as the lines above may explain. Try it again.")
        result = pickle.loads(exchange.read_bytes())
    if isinstance(result, Exception):
        raise result
    return result
