"""Answers from the call log alone."""

from collections.abc import Mapping

from .log import CallLog
from .request import Reply, Request

UNAVAILABLE = Reply("unavailable", detail="This call is not in the call log, and its model is no longer asked.")
NOT_LOGGED = Reply("error", detail="This call is not in the call log yet. `mh run` makes it.")


class Replay:
    """A Caller that never reaches a provider."""

    def __init__(self, log: CallLog, failures: Mapping[str, Reply] | None = None) -> None:
        self._log = log
        self._failures = {} if failures is None else failures
        self.unavailable: set[str] = set()  # the keys of the calls that were neither logged nor to be made

    async def call(self, request: Request) -> Reply:
        if logged := self._log.reply(request.key):
            return logged
        if request.replay_only:
            self.unavailable.add(request.key)
            return UNAVAILABLE
        return self._failures.get(request.key, NOT_LOGGED)
