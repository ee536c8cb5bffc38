"""A row for each utterance, and plain-text transcripts, which are read as such rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from ....errors import InputError
from ...formats.grid import Grid, find_header
from ...nested import parsed, text_of
from ...table import TextTable
from ...values import read_count
from ..speakers import LABEL, Roles, spelt, spoken_lines, unknown_speaker
from ..times import TIME_COLUMNS, times_of
from .rows import one_model, rebuilt

SPEAKERS = ("speaker", "role", "interlocutor", "sender", "author", "from")
TEXTS = ("text", "content", "utterance", "utterance_text", "message", "body")
_IDS = (
    *("item", "conversation_id", "transcript_id", "dialogue_id", "dialog_id", "conv_id", "chat_id", "thread_id"),
    *("session_id", "conversationid", "sessionid", "conversation"),
)
_ORDER = ("turn", "utterance_id", "utterance_idx", "turn_id", "message_index", "position", "order")
_NEW_CONVERSATION = re.compile(r"^={3,}.*\n(?=\s*[^\n]{1,70}[:：])", re.MULTILINE)  # not a heading's underline
_RULE = re.compile(r"\n\s*-{3,}\Z")

Row = tuple[int, dict[str, str]]


def is_utterances(table: TextTable) -> bool:
    return bool(_column(table, SPEAKERS) and _column(table, TEXTS))


def _column(table: TextTable, names: Sequence[str]) -> str:
    return next((name for name in names if name in table.columns), "")


def of_utterances(table: TextTable, roles: Roles, of_replies: Collection[str]) -> TextTable:
    """A row for each turn. It has the cells of the user's row, but those of the reply's in the columns `of_replies`."""
    speaker, text, key, order = (_column(table, names) for names in (SPEAKERS, TEXTS, _IDS, _ORDER))
    if not key and (ids := [name for name in table.columns if name.endswith("id") and _repeats(table.columns[name])]):
        raise InputError(
            f"{table.name} has a row for each utterance, but no column that names the conversation. "
            f"Say which it is, as in 'columns: {{item: {ids[0]}}}'."
        )
    table.require_filled(speaker, *filter(None, [key]))
    sides = [roles.get(spelt(name), "") for name in table.columns[speaker]]
    if "" in sides:
        raise InputError(f"{table.place(sides.index(''))}: {unknown_speaker(table.columns[speaker][sides.index('')])}")
    models = {side: {m for m, s in zip(table.column("model"), sides, strict=True) if s == side} for side in set(sides)}
    by_model = models.get("user") == models.get("assistant")  # otherwise only the replies name their model
    times, places = times_of(table, []), [read_count(cell) for cell in table.column(order)]
    chats: defaultdict[tuple[str, ...], list[Row]] = defaultdict(list)
    for index, row in enumerate(table.rows()):
        own = (row.get(key, Path(table.name).stem), row.get("sample", ""), row.get("session", ""))
        chats[(*own, row.get("model", "") * by_model)].append((index, row | {speaker: sides[index]}))
    made, unasked = [], []
    for (item, *_), rows in chats.items():
        if all(places[index] is not None for index, _ in rows):
            rows.sort(key=lambda each: places[each[0]] or 0)
        elif all(times[index] for index, _ in rows):
            rows.sort(key=lambda each: times[each[0]])
            if rows[0][0] > rows[-1][0]:  # the newest come first, so those of one second do too
                rows.sort(key=lambda each: (times[each[0]], -each[0]))
        if not any(row[speaker] == "user" and row[text] for _, row in rows):
            unasked.append(rows[0][0])
            continue
        model = one_model(row.get("model", "") for _, row in rows if by_model or row[speaker] == "assistant")
        for turn, own_rows in enumerate(_turns(rows, speaker, text), 1):
            said = [_message(row, speaker, text) for _, row in own_rows]
            cells = {
                name: cell
                for name, cell in _cells(own_rows, speaker, of_replies).items()
                if name not in (text, key, order)
            }
            fixed = {"item": item, "model": model, "turn": str(turn), "messages": text_of(said)}
            made.append((own_rows[0][0], cells | fixed))
    if len(unasked) > len(chats) / 2 or (len(chats) == len(table) > 1):
        raise InputError(
            f"{table.name}: by '{key or speaker}', most conversations have one utterance or none from the user. Name "
            "the conversation's column under 'columns: item', and the user under 'speakers'."
        )
    note = "no message from the user, so the conversation is left out"
    return rebuilt(table, made, [f"{table.place(index)}: {note} ({len(unasked)} in all)." for index in unasked[:1]])


def _repeats(cells: Sequence[str]) -> bool:
    return 1 < len(set(cells)) < len(cells)


def _turns(rows: Sequence[Row], speaker: str, text: str) -> Iterator[list[Row]]:
    turn: list[Row] = []
    asked = answered = False
    for index, row in rows:
        if row[speaker] == "user" and row[text]:
            if answered:
                yield turn
                turn = []
            asked, answered = True, False
        answered = answered or (asked and row[speaker] == "assistant")
        turn.append((index, row))
    yield turn


def _message(row: dict[str, str], speaker: str, text: str) -> dict[str, object]:
    content = parsed(row[text]) if re.match(r"""\[\s*\{\s*["'](type|text)["']""", row[text]) else row[text]
    return {"role": row[speaker], "content": content, "tool_calls": parsed(row.get("tool_calls", ""))}


def _cells(rows: Sequence[Row], speaker: str, of_replies: Collection[str]) -> dict[str, str]:
    cells: dict[str, str] = {}
    for _, row in sorted(rows, key=lambda each: each[1][speaker] != "user"):
        for name, cell in row.items():
            if name in of_replies:
                cells[name] = cell if cell and row[speaker] == "assistant" else cells.get(name, "")
            elif name not in (speaker, "tool_calls") and not cells.get(name):
                cells[name] = cell
    return cells


def text_transcript(name: str, text: str, wanted: frozenset[str], roles: Roles, warnings: list[str]) -> Grid | None:
    """None where the text is a table, though its cells may hold such lines."""
    first = next((each for each in LABEL.finditer(text, 0, 20_000)), None)
    plain = name.lower().removesuffix(".gz").endswith((".txt", ".md", ".log"))
    if first is None or re.match(r"\s*(\{|\[\s*[{\[])", text) or (text[: first.start()].strip() and not plain):
        return None
    above = [re.split(r"[,;|\t]", line.replace('"', "")) for line in text[:20_000].split("\n") if not LABEL.match(line)]
    if find_header(above, wanted)[1] > 1 or find_header(above[:1], wanted)[1]:
        return None
    rows, numbers, titles, line = [], [], [], 1
    parts = [part for part in _NEW_CONVERSATION.split(text) if part.strip()]
    position = done = 0
    for number, part in enumerate(parts, 1):
        position = text.index(part, position)
        spoken = spoken_lines(part, roles)
        if title := part[: spoken[0].start if spoken else None].strip():
            titles.append(title)
        for each in spoken:
            line, done = line + text.count("\n", done, position + each.start), position + each.start
            item = Path(name).stem + f"-{number}" * (len(parts) > 1)
            rows.append(
                [item, each.speaker, each.time if len(each.time) > 11 else "", _RULE.sub("", each.text).strip()]
            )
            numbers.append(line)
        position += len(part)
    others = Counter(each["name"] for each in LABEL.finditer(text) if spelt(each["name"]) not in roles)
    if missing := sorted({"user", "assistant"} - {roles[spelt(row[1])] for row in rows}, reverse=True):
        if not plain and not rows:
            return None
        names = [each for each, _ in others.most_common(2)] + ["NAME"] * 2
        mapping = ", ".join(f"{role}: [{each}]" for role, each in zip(missing, names, strict=False))
        raise InputError(
            f"{name} has no line of the {' or the '.join(missing)}. Say who is who, as in 'speakers: {{{mapping}}}'."
        )
    if titles:
        warnings.append(f"{name}: text above a conversation's first speaker is left out ({len(titles)} in all).")
    for other, count in others.most_common(1):
        if count > 1:
            warnings.append(
                f"{name}: {count} lines start with '{other}:', and are read as part of the message above them. "
                "If that is a speaker, name it under 'speakers'."
            )
    if re.search(r"\n-{3,}\s*\n", text):
        warnings.append(f"{name}: a line of --- does not start a new conversation. A line of === does.")
    return Grid(["item", "speaker", TIME_COLUMNS[0], "text"], rows, numbers, "line")
