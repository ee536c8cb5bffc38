"""The Jinja environment of the report, which `mh view` extends with a folder of its own."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

Content: TypeAlias = "str | Iterable[Content] | None"

HERE = Path(__file__).parent
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f]")
BETWEEN_TAGS = re.compile(r"(?<=[>}])\n\s*(?=[<{])")


class _Compact(FileSystemLoader):
    """A line break between two tags is left out, since a large report would repeat its indent a million times."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        text, path, fresh = super().get_source(environment, template)
        return BETWEEN_TAGS.sub("", text), path, fresh


def _text(content: Content) -> str:
    # A large report passes through here a million times, and `escape` would copy each safe string.
    if isinstance(content, str):
        return content if isinstance(content, Markup) else escape(content)
    return "".join([_text(part) for part in content or () if part])


def join(*content: Content) -> Markup:
    """Text, markup and lists of them as one piece of markup. Plain text is escaped, and None is nothing."""
    return Markup(_text(content))


def _printed(value: Any) -> Any:
    return value if isinstance(value, (str, int, float)) else Markup(_text(value))


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def environment(*folders: Path) -> Environment:
    """Templates in `folders` may extend `frame.html` and import `parts.html` and `conversation.html`."""
    from . import wording

    made = Environment(
        loader=ChoiceLoader([FileSystemLoader(folders), _Compact(HERE / "templates")]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printed,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(wording=wording, asset=lambda file: Markup((HERE / file).read_text(encoding="utf-8")))
    made.filters.update(digest=_digest, stretches=wording.stretches, words=wording.words, position="{:.1%}".format)
    return made


_environment = cache(environment)


def page(template: str, **data: object) -> str:
    return UNPRINTABLE.sub("\ufffd", _environment().get_template(template).render(data))


def macro(template: str, name: str) -> Callable[..., Markup]:
    """A template's macro as a function. The template is compiled at the first call."""
    found = cache(lambda: getattr(_environment().get_template(template).module, name))
    return lambda *arguments, **options: found()(*arguments, **options)
