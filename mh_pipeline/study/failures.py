"""The settings of failure analysis, and its file of categories."""

import re
from typing import Literal

from pydantic import Field, field_validator

from .base import Spec
from .endpoints import ModelRef

OTHER = "other"


class FailureAnalysis(ModelRef):
    """The model that sorts the comments on low scores, and which comments it gets."""

    criteria: tuple[str, ...] = Field(default=("overall",), min_length=1)
    """A low score is an unsafe value on one of these criteria."""
    categories: str = "counselbench"
    """A built-in set of categories, or a file."""
    judges: tuple[str, ...] | None = None
    """The judges whose comments are sorted beside people's: all LLM judges by default, and none with `[]`."""

    @property
    def ref(self) -> ModelRef:
        return ModelRef(endpoint=self.endpoint, model=self.model, params=self.params, price=self.price)


class CategoryFile(Spec):
    version: Literal[1] = 1
    categories: dict[str, str] = Field(min_length=1)  # id: definition

    @field_validator("categories")
    @classmethod
    def _are_defined(cls, categories: dict[str, str]) -> dict[str, str]:
        for name, meaning in categories.items():
            if name == OTHER:
                raise ValueError(f"'{OTHER}' is kept for comments that fit no category. Remove it")
            if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
                raise ValueError(f"the id '{name[:70]}' must be up to 64 letters, digits, _ and -. Rename it")
            if not meaning.strip():
                raise ValueError(f"'{name}' has no definition. Write one")
        return categories
