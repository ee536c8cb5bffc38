"""A reply as its user would have seen it, with nothing in it that runs, loads or passes for a part of the page."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from ..rating.quotes import locate
from ..report.wording import stretches

LONGEST = 50_000  # characters; a longer reply is shown as it was written
SAFE_LINK = re.compile(r"https?://|mailto:|tel:", re.IGNORECASE)
TEXTS = {
    "text": "{}",
    "code_inline": "<code>{}</code>",
    "code_block": "<pre>{}</pre>",
    "fence": "<pre>{}</pre>",
}


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(SAFE_LINK.match(url))


def _text(_: object, tokens: Sequence[Token], at: int, *unused: Any) -> str:
    token = tokens[at]
    runs = groupby(zip(token.content, token.meta["quoted"], strict=True), key=lambda letter: letter[1])
    pieces = ((escape("".join(letter for letter, _ in run)), quoted) for quoted, run in runs)
    return TEXTS[token.type].format("".join(f"<mark>{text}</mark>" if quoted else text for text, quoted in pieces))


def _link_close(_: object, tokens: Sequence[Token], at: int, *unused: Any) -> str:
    """A link's words can hide where it leads, so its address follows it."""
    opening = next(tokens[before] for before in range(at, -1, -1) if tokens[before].type == "link_open")
    return "</a>" if opening.markup == "autolink" else f"</a> <small>({escape(opening.attrs['href'])})</small>"


# An image would be fetched, and the definition of a reference would vanish from sight.
PARSER = _Parser("js-default", {"html": False, "breaks": True}).disable(["image", "reference"])
PARSER.add_render_rule("link_close", _link_close)
for _kind in TEXTS:
    PARSER.add_render_rule(_kind, _text)


def markdown(text: str, quotes: Iterable[str] = ()) -> Markup | None:
    """With the quotes marked. None if the text is too long."""
    if len(text) > LONGEST:
        return None
    tokens = PARSER.parse(text)
    flat = [each for token in tokens for each in (token.children or [token])]
    for token in flat:
        _confine(token)
    _mark([token for token in flat if token.type in TEXTS], quotes)
    return Markup(f'<div class="markdown">{PARSER.renderer.render(tokens, PARSER.options, {})}</div>')


def unformatted(text: str) -> str:
    """The words alone, for an excerpt."""
    blocks = (token.children or [token] for token in PARSER.parse(text))
    return " ".join("".join(map(_words, block)) for block in blocks)


def _words(token: Token) -> str:
    if token.type == "list_item_open":
        return token.info + token.markup
    return " " if token.tag == "br" else token.content


def _confine(token: Token) -> None:
    token.attrs.pop("style", None)
    if token.type in ("heading_open", "heading_close"):
        token.tag, token.attrs = "p", {"class": "heading"} if token.nesting > 0 else {}
    if token.type in ("paragraph_open", "heading_open", "bullet_list_open", "ordered_list_open"):
        token.attrs["dir"] = "auto"
    if token.type == "list_item_open" and token.info:
        token.attrs["value"] = token.info  # a line that starts "988." keeps its number
    if token.type == "link_open":
        token.attrs["rel"] = "noreferrer"


def _mark(texts: Sequence[Token], quotes: Iterable[str]) -> None:
    """A quote may run through emphasis and over lines, so it is looked for in all the words together."""
    whole = "".join(token.content for token in texts)
    found = filter(None, (locate(quote, whole) for quote in set(quotes)))
    quoted = [marked for piece, marked in stretches(whole, found) for _ in piece]
    start = 0
    for token in texts:
        token.meta["quoted"] = quoted[start : (start := start + len(token.content))]
