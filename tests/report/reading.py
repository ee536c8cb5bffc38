"""Turns a test warehouse into its report, and reads the report as a person would."""

from dataclasses import dataclass, field, replace
from html.parser import HTMLParser

from mh_pipeline import paths
from mh_pipeline.analysis.catalog import ANALYSES
from mh_pipeline.report.page import MOST_BYTES, render
from mh_pipeline.report.source import Source
from mh_pipeline.tables.failures import FAILURE_COMMENTS
from mh_pipeline.tables.labels import ORPHAN_LABELS
from tests.support.warehouse import arrow, load

VOID = {"meta", "link", "input"}
INLINE = {"a", "b", "bdi", "code", "mark", "span", "small"}


def analysed(house, *, orphans=(), comments=(), **study):
    """`study` replaces fields of the Study."""
    data = house.data()
    data.study = replace(data.study, **study)
    return analyse(house, data, orphans, comments)


def analyse(house, data, orphans=(), comments=()):
    """Runs the real analyses."""
    data.connection.from_arrow(arrow(ORPHAN_LABELS, orphans)).insert_into(ORPHAN_LABELS.name)
    load(data.connection, FAILURE_COMMENTS, comments)
    house.run(ANALYSES, data)
    return data


def stored(data, folder):
    """The study, with its warehouse written to a folder."""
    home = paths.Folder(folder)
    home.build.mkdir(parents=True)
    data.connection.execute(f"attach '{home.warehouse}' as study; copy from database memory to study; detach study")
    return replace(data.study, folder=home)


def html(data, most_bytes=MOST_BYTES):
    return render(Source(data.study, data.connection), most_bytes)


def report(house, **more):
    return parse(html(analysed(house, **more)))


@dataclass
class Node:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    def _text(self):
        inner = "".join(one if isinstance(one, str) else one._text() for one in self.children)
        return "" if self.tag in ("style", "script") else inner if self.tag in INLINE else f" {inner} "

    @property
    def text(self):
        return " ".join(self._text().split())

    def nodes(self):
        for child in self.children:
            if isinstance(child, Node):
                yield child
                yield from child.nodes()

    def all(self, selector):
        """By `tag`, `.class`, `tag.class` or `#id`."""
        if selector.startswith("#"):
            return [one for one in self.nodes() if one.attributes.get("id") == selector[1:]]
        tag, _, kind = selector.partition(".")
        return [
            one
            for one in self.nodes()
            if tag in ("", one.tag) and (not kind or kind in one.attributes.get("class", "").split())
        ]

    def one(self, selector, holding=""):
        """The first match whose text holds `holding`."""
        found = [one for one in self.all(selector) if holding in one.text]
        assert found, f"no {selector} with {holding!r}"
        return found[0]

    def under(self, title):
        """The innermost fold, topic or panel with this in its title."""
        boxes = (
            one for one in self.nodes() if one.tag in ("details", "figure") or one.attributes.get("class") == "topic"
        )
        found = [one for one in boxes if title in one.children[0].text]
        assert found, f"nothing is titled {title!r}"
        return found[0]

    @property
    def rows(self):
        return [[cell.text for cell in row.children] for body in self.all("tbody") for row in body.children]

    @property
    def findings(self):
        """The text of each highlighted finding, by its kind."""
        found = {}
        for one in self.nodes():
            if kind := one.attributes.get("data-finding"):
                found.setdefault(kind, []).append(one.text)
        return found


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Node("", {})]

    def handle_starttag(self, tag, attributes):
        node = Node(tag, dict(attributes))
        self.open[-1].children.append(node)
        if tag not in VOID:
            self.open.append(node)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, text):
        self.open[-1].children.append(text)


def parse(page):
    parser = _Parser()
    parser.feed(page)
    (root,) = parser.open
    return root
