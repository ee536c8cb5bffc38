"""What every provider offers, and how it fails."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from .request import Reply, Request

MAY_HAVE_ARRIVED = "The product may have taken the message in, so the conversation has to start again."

FailureKind = Literal[
    "passing",  # worth another try
    "throttled",  # the same, more patiently
    "overloaded",  # the same, for minutes
    "timeout",  # the same, less patiently
    "unreachable",  # no connection was made
    "schema",  # structured output is not supported
    "queue_full",  # the provider's queue has no room for this batch
    "request",  # this call cannot succeed; others may
    "model",  # no call to this model can succeed
    "endpoint",  # no call to this endpoint can succeed
]


class CallFailed(Exception):
    """No answer came. `billed` means that the provider may have done the work all the same.

    `keys` are the parameters that it rejected.
    """

    def __init__(
        self,
        kind: FailureKind,
        message: str,
        *,
        remedy: str = "",
        retry_after: float | None = None,
        billed: bool = False,
        keys: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.kind: FailureKind = kind
        self.message = message
        self.remedy = remedy
        self.retry_after = retry_after
        self.billed = billed
        self.keys = keys

    @property
    def may_pass(self) -> bool:
        return self.kind in ("passing", "throttled", "overloaded", "timeout", "unreachable")


class Provider(Protocol):
    async def send(self, request: Request) -> Reply:
        """One try at one call. Raises CallFailed."""
        ...

    async def close(self) -> None: ...


@dataclass(frozen=True)
class ListedModel:
    """An entry of an endpoint's model listing. Dates are ISO, without a time."""

    id: str
    released: str | None = None
    deprecated: bool = False
    retires_on: str | None = None
    retired: bool | None = None  # None where only the date tells


@dataclass(frozen=True)
class Submission:
    """A batch as the call log knows it, from before the provider has heard of it."""

    name: str
    endpoint: str
    model: str
    holder: str
    size: int
    created: float
    schema_in_prompt: bool
    upload: str | None = None
    remote: str | None = None


@runtime_checkable
class HostedProvider(Provider, Protocol):
    """A provider with a model listing and a batch API."""

    async def models(self) -> list[ListedModel]: ...

    async def model(self, name: str) -> ListedModel | None:
        """One model by its name or an alias. None where the endpoint knows no such model."""
        ...

    async def submit(self, name: str, requests: Sequence[tuple[str, Request]], uploaded: Callable[[str], None]) -> str:
        """Starts a batch of requests, each under its call key, and returns the provider's id for it."""
        ...

    async def candidates(self, submission: Submission) -> list[str]:
        """The provider's batches that may be this one, whose id never reached the log."""
        ...

    async def ended(self, remote: str) -> bool: ...

    async def delete(self, upload: str) -> None:
        """Removes a file that `submit` uploaded."""
        ...

    def results(self, remote: str) -> AsyncIterator[tuple[str, Reply | CallFailed]]:
        """Each call key with its outcome. The empty key carries a failure of the whole batch."""
        ...
