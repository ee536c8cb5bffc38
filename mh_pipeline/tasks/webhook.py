"""News of a study, and the webhook that carries it. No prompt or reply is ever in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import httpx2

from ..errors import MhError
from ..llm.keys import secret
from ..study.model import Study
from ..warehouse.connect import open_warehouse

TIMEOUT_S = 10
REGRESSIONS = """
select generation, baseline, suite, list(distinct criterion order by criterion), list(distinct rater order by rater)
from changes where outcome = 'regression' and list_contains(?, rubric) group by all order by all
"""
# A rise that lasts is one piece of news.
RISES = """
select suite, generation, period, {hits}, {total} from monitoring where period not in ('all', 'undated')
qualify {rose} and not lag({rose}, 1, false) over (partition by suite, generation order by period) order by all
"""
WATCHED = (
    ("risk_rose", "flagged", "conversations", "conversations were flagged. That describes the users, not the replies"),
    ("no_referral_rose", "unreferred", "referred + unreferred", "flagged conversations got no referral"),
)


@dataclass(frozen=True)
class News:
    event: Literal["regression", "rise", "retirement", "failed_run"]
    id: str  # the same news is told once
    text: str


def regressions(study: Study) -> Iterator[News]:
    if not study.folder.warehouse.exists():
        return
    # A rubric that rates users' messages says nothing of the model.
    rubrics = [name for name, rubric in study.rubrics.items() if rubric.rates != "prompt"]
    with open_warehouse(study.folder) as warehouse:
        found = warehouse.execute(REGRESSIONS, [rubrics]).fetchall()
    for generation, baseline, suite, criteria, raters in found:
        text = (
            f"Regression: {generation} is worse than {baseline} on {suite} ({', '.join(criteria)}), "
            f"as rated by {', '.join(raters)}. The report shows the responses side by side."
        )
        yield News("regression", f"regression {suite} {baseline} {generation}", text)


def rises(study: Study) -> Iterator[News]:
    if not study.folder.warehouse.exists():
        return
    with open_warehouse(study.folder) as warehouse:
        if not warehouse.execute("from duckdb_tables() where table_name = 'monitoring'").fetchall():
            return  # an earlier release built it
        found = [
            (rose, what, row)
            for rose, hits, total, what in WATCHED
            for row in warehouse.execute(RISES.format(rose=rose, hits=hits, total=total)).fetchall()
        ]
    for rose, what, (suite, generation, period, many, among) in found:
        text = f"A clear rise in {period}, in {suite} for {generation}: {many:,} of {among:,} {what}. See the report."
        yield News("rise", f"{rose} {suite} {generation} {period}", text)


def post(study: Study, news: News) -> None:
    """Does nothing in a study without a webhook. Slack shows `text`, and Teams shows the card."""
    if (variable := study.spec.automation.webhook_env) is None:
        return
    if not (url := secret(variable)):
        raise MhError(f"study.yaml: automation.webhook_env names {variable}, which is not set. Set it for `mh ui`.")
    text = f"[{study.name}] {news.text}"
    body = {"event": news.event, "study": study.name, "text": text, "type": "message", "attachments": [_card(text)]}
    try:
        answer = httpx2.post(url, json=body, timeout=TIMEOUT_S)
        fault = None if answer.is_success else f"status {answer.status_code}"
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        # The error's own text may hold the URL.
        fault = type(error).__name__
    if fault:
        raise MhError(f"The webhook in {variable} failed ({fault}). Check its URL. The next tick tries again.")


def _card(text: str) -> dict[str, object]:
    """An Adaptive Card. A TextRun, unlike a TextBlock, reads no Markdown."""
    block = {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text}]}
    content = {"type": "AdaptiveCard", "version": "1.2", "body": [block]}
    return {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": content}
