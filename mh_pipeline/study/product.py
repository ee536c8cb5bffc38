"""What can be told of the user's own product without running it: what it is given, and whether it has changed."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ..hashing import digest
from .endpoints import CALL_VALUES, VARIABLE, Endpoint

PRODUCT_APIS = ("http", "python")


@dataclass(frozen=True)
class Product:
    takes: frozenset[str]  # the call's values that may reach it
    remembers: bool
    code: str | None  # a hash of its source files or its request; None where the source cannot be found
    files: tuple[Path, ...] = ()  # its source files


def product_of(endpoint: Endpoint, folder: Path) -> Product:
    texts: dict[Path, str] = {}
    if endpoint.api == "http":
        takes = endpoint.placeholders | ({"conversation"} if endpoint.session else set())
        code: str | None = http_code(endpoint)
    else:
        source, _, name = (endpoint.function or "").rpartition(":")
        takes, code = set(CALL_VALUES), None
        if found := _locate(source, folder):
            texts = dict(_with_imports(*found))
            takes, code = _taken(texts[found[0]], name, list(texts.values())), digest([name, sorted(texts.values())])
    remembers = "conversation" in takes if endpoint.remembers is None else endpoint.remembers
    return Product(frozenset(takes), remembers, code, tuple(texts))


def http_code(endpoint: Endpoint, *, reading: bool = True) -> str:
    """A hash of how the product is asked, and with `reading`, of where in its answer the reply is looked for."""
    keys = {"url", "request", "session", "session_url", "session_request"}
    keys |= {"reply", "stream", "tool_calls"} if reading else set()
    # A header that holds a secret says who is asking, not who answers.
    headers = {name: value for name, value in endpoint.headers.items() if not VARIABLE.search(value)}
    settings = endpoint.model_dump(mode="json", include=keys, exclude_defaults=True)
    # Nothing after a stream's end mark is logged.
    end = endpoint.stream and endpoint.stream.done
    return digest([json.dumps(settings, sort_keys=True), sorted(headers.items()), end])


def _locate(source: str, folder: Path) -> tuple[Path, list[Path], str] | None:
    """The function's file, the folders of the modules that count as the product's, and how their names start."""
    if path := folder / source if source.endswith(".py") else _module(folder, source):
        return (path, [path.parent, folder], "") if path.is_file() else None
    top = source.partition(".")[0]
    with suppress(ImportError, ValueError):
        # Only the first name is looked up, since looking up a dotted one runs the package.
        if spec := find_spec(top):
            for place in spec.submodule_search_locations or filter(None, [spec.origin]):
                if path := _module(Path(place).parent, source):
                    return path, [Path(place).parent], top
    return None


def _module(root: Path, name: str) -> Path | None:
    path = root.joinpath(*name.split("."))
    return next((each for each in (path / "__init__.py", Path(f"{path}.py")) if each.is_file()), None)


def _with_imports(first: Path, roots: list[Path], package: str) -> Iterator[tuple[Path, str]]:
    waiting, seen = [first], {first}
    while waiting:
        path = waiting.pop()
        # Read as text, so that a checkout with other line ends is the same product.
        yield path, (text := path.read_text(encoding="utf-8-sig", errors="replace"))
        for level, name in _imports(text):
            if level:
                places = list(path.parents[level - 1 : level])
            else:
                places = roots if package in ("", name.partition(".")[0]) else []
            steps = name.split(".")
            modules = {_module(root, ".".join(steps[: end + 1])) for root in places for end in range(len(steps))}
            new = {each for each in modules if each} - seen
            seen |= new
            waiting += new


def _imports(text: str) -> Iterator[tuple[int, str]]:
    for node in ast.walk(_parsed(text)):
        if isinstance(node, ast.Import):
            yield from ((0, each.name) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.level, f"{node.module or ''}.{each.name}".lstrip(".")) for each in node.names)


def _parsed(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.parse("")  # Loading the function says what is wrong.


def _taken(text: str, name: str, all_texts: list[str]) -> set[str]:
    for node in reversed(_parsed(text).body):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == name and not node.args.kwarg:
            return {each.arg for each in (*node.args.args, *node.args.kwonlyargs)}.intersection(CALL_VALUES)
    # With **values, or a function that is made as the file runs, it may use whatever its source names.
    return {value for value in CALL_VALUES if any(value in each for each in all_texts)}
