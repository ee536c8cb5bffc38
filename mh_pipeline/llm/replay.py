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
            if not _opens_every_wave(request):
                self.unavailable.add(request.key)
            return UNAVAILABLE
        return self._failures.get(request.key, NOT_LOGGED)


def _opens_every_wave(request: Request) -> bool:
    """The current wave makes such a call too, which gives a closed one no reply, and must not make it stale."""
    return request.owner in ("writer", "patient") and all(each.role != "assistant" for each in request.messages)
