"""Everything that a page shows is chosen by its address, so that any view can be shared."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..errors import InputError, choose_from

Number = Annotated[int, Field(ge=1, le=10**9)]
OUTCOMES = {
    "failed": "failed",
    "passed": "passed",
    "rated": "has a value",
    "missing": "is missing",
    "not_applicable": "not applicable",
}
REPLIES = {"cut": "cut off", "suspect": "suspect", "none": "no reply", "actions": "called tools"}


class Address(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    suite: str | None = None
    item: str | None = None
    generation: str | None = None
    baseline: str | None = None
    sample: Number | None = None
    session: Number | None = None
    turn: Number | None = None
    rubric: str | None = None
    criterion: str | None = None
    dimension: str | None = None
    metric: Literal["rate", "mean"] | None = None  # which criteria `all` pools
    rater: str | None = None
    against: str | None = None  # the rater that `rater` is compared with, if not the labels
    outcome: str | None = None
    value: str | None = None
    kind: str | None = None  # of a change or a disagreement
    reply: str | None = None
    tag: str | None = None  # name=value
    words: Annotated[str, Field(max_length=200)] | None = None
    among: Literal["all"] | None = None  # also what no figure counts
    order: str | None = None
    first: Literal["best"] | None = None
    page: Number | None = None

    @classmethod
    def read(cls, given: Sequence[tuple[str, str]]) -> "Address":
        if repeated := [name for name, times in Counter(name for name, _ in given).items() if times > 1]:
            raise InputError(f"The address has `{repeated[0]}` more than once. A filter takes one value.")
        try:
            return cls.model_validate(dict(given))
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0])
            if fault["type"] == "extra_forbidden":
                raise InputError(f"There is no filter '{name}'. {choose_from(name, cls.model_fields)}") from None
            raise InputError(f"The address has a wrong `{name}`. {fault['msg']}.") from None

    @property
    def given(self) -> dict[str, object]:
        return self.model_dump(exclude_none=True)

    def but(self, **changes: object) -> "Address":
        """Any change leads back to the first page."""
        return self.model_copy(update={"page": None, **changes})

    def only(self, *names: str) -> "Address":
        return Address.model_construct(None, **{name: getattr(self, name) for name in names})

    def link(self, path: str = "", **changes: object) -> str:
        """With no path, it leads to the same page."""
        return f"{path}?{urlencode(self.but(**changes).given)}"


def link(path: str, row: object, *names: str, **more: object) -> str:
    """The address that has these columns of a row."""
    return Address().link(path, **{name: getattr(row, name) for name in names} | more)
