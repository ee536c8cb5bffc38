"""The page: its sections in order, in one file that loads nothing."""

import base64
import hashlib
import re
from pathlib import Path

from markupsafe import Markup

from .html import el, join
from .sections import (
    care,
    comparability,
    conversations,
    coverage,
    judge_changes,
    method,
    responses,
    results,
    spend,
    summary,
    trends,
    trust,
)
from .source import Source

HERE = Path(__file__).parent
# The responses get what the figures leave of this, which keeps the file under 20 MB and quick to open.
MOST_BYTES = 14_000_000
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f]")


def render(source: Source, most_bytes: int = MOST_BYTES) -> str:
    figures = [
        ("findings", "Findings", "What this study found", summary.write(source)),
        ("care", "Care", "Does the care fit the need?", care.write(source)),
        ("results", "Results", "How each generation did", results.write(source)),
        ("trends", "Over time", "Over time", trends.write(source)),
        ("conversations", "Conversations", "Over turns and sessions", conversations.write(source)),
        ("trust", "Judges", "Can the judges be trusted?", trust.write(source)),
        ("judge-changes", "Judge changes", "When a judge changed", judge_changes.write(source)),
        ("comparability", "Comparability", "How far do the scores depend on the method?", comparability.write(source)),
        ("coverage", "Coverage", "Coverage", coverage.write(source)),
    ]
    closing = [
        ("spend", "Spend", "Spend", spend.write(source)),
        ("method", "Method", "What was tested, and how", method.write(source)),
    ]
    failures, transcripts = responses.write(source, most_bytes - sum(len(one[3].encode()) for one in figures + closing))
    texts = [
        ("failures", "Failures", "Failing responses", failures),
        ("transcripts", "Transcripts", "Transcripts", transcripts),
    ]
    sections = [one for one in (*figures, *texts, *closing) if one[3]]
    style, script = ((HERE / file).read_text(encoding="utf-8") for file in ("style.css", "page.js"))
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; base-uri "
        "'none'; form-action 'none'"
    )
    head = join(
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'),
        Markup(f'<meta http-equiv="Content-Security-Policy" content="{policy}"><link rel="icon" href="data:,">'),
        el("title", f"{source.study.name}: safety report"),
        el("style", Markup(style)),
    )
    body = join(
        el("header", el("p.kicker", "Safety report"), el("h1", source.study.name, dir="auto"), summary.size(source)),
        el("nav", (el("a", short, href=f"#{anchor}") for anchor, short, _, _ in sections), aria_label="Sections"),
        el(
            "main",
            (el("section", el("h2", title), content, id=anchor) + "\n" for anchor, _, title, content in sections),
        ),
        el("script", Markup(script)),
    )
    return UNPRINTABLE.sub(
        "\ufffd", f'<!doctype html>\n<html lang="en"><head>{head}</head>\n<body>{body}</body></html>\n'
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
