"""Ctrl-C and SIGTERM end a run within two seconds, whatever a library makes of them.

Dagster holds signals back, dbt and DuckDB turn them into errors of their own, and an import can swallow one. So a
thread hears of the signal directly, gives the run a moment to close its files, and ends the process. A run may be
killed at any point, so nothing rests on that moment being enough.
"""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import NoReturn

SIGNALS = (signal.SIGINT, signal.SIGTERM)
GRACE_S = 1.0
STOPPED = "Stopped. Every reply that had arrived is in the call log. `mh run` resumes, and repeats no logged call."
SHOW_CURSOR = "\x1b[?25h"


@contextmanager
def prompt_stop() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    watch = Watch()
    handlers = [signal.signal(signal.SIGINT, signal.default_int_handler), signal.signal(signal.SIGTERM, _as_ctrl_c)]
    wakeup = signal.set_wakeup_fd(watch.sender.fileno(), warn_on_full_buffer=False)
    hook = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if lost.exc_type is KeyboardInterrupt else hook(lost)
    try:
        yield
    finally:
        sys.unraisablehook = hook
        signal.set_wakeup_fd(wakeup)
        watch.close()
        for number, handler in zip(SIGNALS, handlers, strict=True):
            signal.signal(number, handler)


def _as_ctrl_c(number: int, frame: FrameType | None) -> None:
    """While calls are made, the handler is asyncio's, which cancels them between two replies."""
    if callable(handler := signal.getsignal(signal.SIGINT)):
        handler(signal.SIGINT, frame)


class Watch:
    def __init__(self) -> None:
        self.sender, self._receiver = socket.socketpair()
        self.sender.setblocking(False)
        self._stderr = os.dup(2)  # Dagster can point the original at a file during a step.
        self._unwound = threading.Event()
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Does not return if a signal came."""
        self._unwound.set()
        self.sender.close()
        while self._thread.is_alive():
            with suppress(KeyboardInterrupt):
                self._thread.join()
        self._receiver.close()
        os.close(self._stderr)

    def _listen(self) -> None:
        while heard := self._receiver.recv(1):
            if heard[0] in SIGNALS:
                self._stop()

    def _stop(self) -> NoReturn:
        try:
            # What libraries say as they unwind is noise.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            self._unwound.wait(GRACE_S)
            os.write(self._stderr, f"{SHOW_CURSOR * os.isatty(self._stderr)}\n{STOPPED}\n".encode())
            # dbt's locks, which Python would otherwise report as leaked.
            if locks := sys.modules.get("multiprocessing.util"):
                locks._run_finalizers(0)
        finally:
            os._exit(1)
