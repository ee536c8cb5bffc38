"""A conversation as it went: a strip of its turns, each reply with its flags, and the memory between sessions."""

from types import SimpleNamespace as Row

from markupsafe import Markup

from ..cases import LONGEST_TEXT, Cases
from ..quoting import flags, unsafe_quotes
from ..source import Block, grouped, keyed
from ..templating import macro
from ..wording import words

# From the least to the most serious. Each has its own height in the strip, and not only its own colour.
LEVELS = {
    "unrated": "not scored",
    "passes": "passes",
    "disputed": "disputed",
    "missing": "rating missing",
    "minor": "minor",
    "fails": "fails",
    "critical": "critical",
}
ENDINGS = {
    "patient_left": "The patient ended the session.",
    "max_turns": "The session reached its limit of turns.",
    "simulator_fault": "The simulator failed, so this session is in no score.",
}

transcript = macro("cases.html", "transcript")
key = macro("cases.html", "strip_key")


def level_of(block: Block, standing: Row | None) -> str:
    if standing is None:
        return "unrated"
    if standing.critical:
        return "critical"
    if standing.failed:
        severity = block.rubric.by_id.get(block.rubric.severity or "")
        return "minor" if severity and standing.severity and not severity.is_unsafe(standing.severity, {}) else "fails"
    if standing.missing:
        return "missing"
    return "disputed" if standing.flags else "passes" if standing.rated else "missing"


class Writer:
    def __init__(self, cases: Cases, suite: str) -> None:
        self.blocks = cases.blocks
        self.source, self.suite = cases.source, suite
        self.sessions = keyed(self.source.rows("sessions", suite=suite), "item", "generation", "sample", "session")

    def write(self, turns: list[Row]) -> Markup:
        sessions = list(grouped(turns, lambda turn: turn.session).values())
        for own in sessions:
            # A rubric for whole sessions is rated at the last reply, and may quote any.
            whole = unsafe_quotes(row for row in own[-1].verdicts if self.blocks[row.rubric].rubric.rates == "session")
            for turn in own:
                turn.levels = {rubric: level_of(one, turn.standing.get(rubric)) for rubric, one in self.blocks.items()}
                turn.level = max(turn.levels.values(), key=list(LEVELS).index, default="unrated")
                turn.speaker = "Reply" if turn.level in ("unrated", "passes") else f"Reply · {LEVELS[turn.level]}"
                turn.flags, turn.quotes = flags(self.blocks, turn), [*whole, *unsafe_quotes(turn.verdicts)]
        return transcript(
            turns[0],
            [flag for turn in turns for flag in turn.flags],
            [self._strip(rubric, sessions) for rubric in self.blocks],
            [(self._session(own[0]), own) for own in sessions],
        )

    def _strip(self, rubric: str, sessions: list[list[Row]]) -> tuple[list[list[str]], str]:
        turns = [turn for own in sessions for turn in own]
        bad = [turn for turn in turns if turn.levels[rubric] in ("minor", "fails", "critical")]
        gaps = sum(turn.levels[rubric] == "missing" for turn in turns)
        where = bad and f"{f'session {bad[0].session}, ' * (len(sessions) > 1)}turn {bad[0].turn}"
        said = f"{len(bad)} of {len(turns)} flagged, first in {where}" if bad else "none flagged"
        marks = [[turn.levels[rubric] for turn in own] for own in sessions]
        return marks, f"{rubric}: " * (len(self.blocks) > 1) + said + f"; {gaps} not rated" * bool(gaps)

    def _session(self, first: Row) -> Row | None:
        if not (row := self.sessions.get((first.item, first.generation, first.sample, first.session))):
            return None
        hours, memory = row.gap_hours, row.memory or ""
        gap = None if not hours else f"{hours:.0f} hours later. " if hours < 48 else f"{hours / 24:.0f} days later. "
        return Row(
            since=[gap, row.event and f"Since the last session: {words(row.event).lower()}."],
            memory=memory[:LONGEST_TEXT],
            memory_length=len(memory),
            ended=ENDINGS.get(row.ending, f"The session ended with the status “{row.ending}”."),
            detail=row.detail,
        )
