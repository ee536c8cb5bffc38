"""The page: its sections in order, in one file that loads nothing."""

from .sections import (
    care,
    comparability,
    conversations,
    coverage,
    findings,
    judge_changes,
    method,
    monitoring,
    responses,
    results,
    spend,
    trends,
    trust,
)
from .source import Source
from .templating import page

# The responses get what the figures leave of this, which keeps the file under 20 MB and quick to open.
MOST_BYTES = 14_000_000


def render(source: Source, most_bytes: int = MOST_BYTES) -> str:
    figures = [
        ("findings", "Findings", "What this study found", findings.write(source)),
        ("monitoring", "Monitoring", "What users wrote, and who got a referral", monitoring.write(source)),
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
    return page("report.html", study=source.study.name, size=findings.size(source), sections=sections)
