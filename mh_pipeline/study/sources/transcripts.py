"""Recorded conversations: a row for each turn, for each chat, or for each prompt with a column per model."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ...errors import InputError, choose_from
from ..formats.grid import name_key
from ..label_rows import counts
from ..model import Exchange, Transcript
from ..names import recorded_name_problem
from ..nested import longest_text, parsed
from ..spec import SuiteSpec
from ..table import TextTable
from ..tool_calls import calls_text
from .chat_log import ID_OF, chat_at, row_calls
from .conversations import Conversation, Gathered, Key
from .drafts import Draft
from .folding import Request
from .log_table import not_tags
from .mapping import REMEDY, shared, tags_of
from .replies import Reply, read_reply
from .speakers import roles_of
from .times import read_time, time_tags, times_of


def read_transcripts(
    tables: Iterable[TextTable], spec: SuiteSpec, drafts: dict[str, Draft], warnings: list[str], apart: Collection[str]
) -> list[Transcript]:
    """With no `drafts` from another source, the transcripts' own items are added to them.

    An item that has to be renamed is renamed in its table too, where its ratings stand. Requests that differ in a
    tag of `apart` are not folded into one conversation, which would lose that tag.
    """
    beside = bool(drafts)
    gathered = Gathered(may_rename=not beside and not (spec.ratings and spec.ratings.file))
    names: list[str] = []
    for table in tables:
        warnings += table.warnings
        file = Path(table.name).name
        names.append(file)
        file += f" {names.count(file)}" * (names.count(file) > 1)
        if renamed := gathered.add(file, _conversations(table, spec, drafts, warnings)):
            table.columns["item"] = [renamed.get(item, item) for item in table.columns["item"]]
    if not beside and not spec.ratings and "item" not in apart:  # there, something names each row by its id
        gathered.fold_requests(apart)
    warnings += gathered.warnings()
    for (item, *_), conversation in gathered.found.items():
        draft = drafts.get(item) or drafts.setdefault(item, Draft(item, conversation.place))
        for row, place in conversation.groups:
            draft.group(row, place)
    return _assemble(gathered.found, drafts, beside, warnings)


def _conversations(
    table: TextTable, spec: SuiteSpec, drafts: Mapping[str, Draft], warnings: list[str]
) -> dict[Key, Conversation]:
    columns = {model: name_key(column) for model, column in spec.responses.items()}
    _require(table, columns, bool(drafts))
    replies = {column: _replies(table, column, spec, warnings) for column in columns.values() or ["response"]}
    ours, roles, times = not_tags(spec), roles_of(spec), times_of(table, warnings)
    found: dict[Key, Conversation] = {}
    greetings = []
    texts: dict[str, str] = {}  # each request repeats the texts of those before it
    numbers = zip(*(counts(table, name) for name in ("sample", "session", "turn")), strict=True)
    for index, (row, (sample, session, turn)) in enumerate(zip(table.rows(), numbers, strict=True)):
        name, place, tags = row["item"], table.place(index), tags_of(row, ours)
        if drafts and name not in drafts:
            raise InputError(f"{place}: the suite's other file has no item '{name}'. {choose_from(name, drafts)}")
        grouping = {key: row[key] for key in ("split", "cluster") if row.get(key)}
        id_of = row.get(ID_OF, "") if row.get("messages") and not (turn or session) else ""
        for model, column in columns.items() or [(row["model"], "response")]:
            reply = replies[column][index]
            # In a file with a column for each model, `tool_calls` could be any model's.
            calls = reply.calls or row_calls("" if columns else row.get("tool_calls", ""), place, shown=spec.show_tools)
            if row.get("messages"):
                said, greeted = chat_at(table, index, reply.text, calls, roles)
                said = [(texts.setdefault(a, a), texts.setdefault(b, b), made) for a, b, made in said]
                greetings += [place] * greeted
            else:
                said = [
                    (row.get("prompt") or _prompt_of(drafts.get(name), turn or 1, place), reply.text, calls_text(calls))
                ]
            # A row's stop reason is that of its last reply.
            stops = [""] * (len(said) - 1) + [row.get("stop_reason") or reply.stop or row.get("finish_reason", "")]
            exchanges = tuple(
                Exchange(session or 1, number, *each[:2], stop, each[2])
                for number, (each, stop) in enumerate(zip(said, stops, strict=True), turn or 1)
            )
            time = times[index] or (reply.time and read_time(reply.time))
            conversation = found.setdefault((name, model, sample or 1), Conversation(place, id_of=id_of))
            conversation.absorb(Conversation(place, {}, [tags], ((grouping, place),) * bool(grouping), time))
            if row.get("messages") and not (turn or session):
                conversation.requests += (Request(time, exchanges, place),)
            else:
                for exchange in exchanges:
                    conversation.add(exchange, place, name, rated=spec.ratings is not None)
        if row.get("messages"):
            table.columns["messages"][index] = ""  # so that the log's text is in memory once
    for (name, *_), conversation in found.items():
        _settle(conversation, name, rated=spec.ratings is not None)
    if greetings:
        warnings.append(
            f"{greetings[0]}: the assistant speaks first ({len(greetings)} in all). "
            "That opening answers no message, so it is not rated."
        )
    return found


def _settle(conversation: Conversation, name: str, rated: bool) -> None:
    """Rows with one id are one conversation if the id is a conversation's, or if each repeats the one before it."""
    requests = conversation.requests
    if not requests:
        return
    lengths = Counter(len(each.turns) for each in requests)
    grows = len(lengths) == len(requests) and len({(x.turns[0].prompt, x.turns[0].response) for x in requests}) == 1
    if not conversation.turns and (
        conversation.id_of == "session"
        or (len(requests) > 1 and (grows or (conversation.id_of == "conversation" and not rated)))
    ):
        conversation.fold()
    else:
        for _, exchanges, place in requests:
            for exchange in exchanges:
                conversation.add(exchange, place, name, rated)
    if conversation.id_of != "session":  # which the next file may continue
        conversation.requests = ()


def _replies(table: TextTable, column: str, spec: SuiteSpec, warnings: list[str]) -> Sequence[Reply]:
    """A model may answer in JSON now and then. Where most replies are JSON, it is the log's, and must not be rated."""
    written = spec.columns.get("response", ("response",))[0] if column == "response" else column
    if written.endswith(".*"):
        return list(map(Reply, table.column(column)))
    replies = []
    for index, cell in enumerate(table.column(column)):
        try:
            replies.append(read_reply(cell))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{table.place(index)}: {error}") from None
    if unknown := [index for index, each in enumerate(replies) if each.unknown]:
        written = "output" if ID_OF in table.columns and table.columns[ID_OF][0] == "session" else written
        problem = (
            f"{table.place(unknown[0])}: the reply is JSON in a shape that mh does not know ({len(unknown)} in all)"
        )
        path = longest_text(parsed(replies[unknown[0]].text), written)
        if 2 * sum(each.unknown or each.wrapped for each in replies) > sum(map(bool, table.column(column))):
            raise InputError(
                f"{problem}. Say where its text is, as in 'columns: {{response: {path}}}'. "
                f"If users saw the JSON itself, write 'columns: {{response: {written}.*}}'."
            )
        warnings.append(f"{problem}, and is rated as it stands. Check that the user saw it so.")
    return replies


def check_models(transcripts: Iterable[Transcript], drafts: Mapping[str, Draft], aliases: Collection[str]) -> None:
    """Only of the chosen transcripts, since `where` is the way to leave out a model with an unusable name."""
    for model, item in {each.model: each.item for each in transcripts}.items():
        if problem := recorded_name_problem(model, aliases):
            raise InputError(f"{drafts[item].place}: {problem}")


def _require(table: TextTable, replies: Mapping[str, str], beside: bool) -> None:
    table.require(replies.values(), "Correct 'responses' in study.yaml.")
    keys = ["item"] if replies else ["item", "model"]
    texts = [] if "messages" in table.columns else ["prompt"] * (not beside) + ["response"] * (not replies)
    table.require(keys + texts, REMEDY)
    table.require_filled(*keys)
    if not len(table):
        raise InputError(f"{table.name} has a header and no rows. Add the transcripts.")


def _prompt_of(draft: Draft | None, turn: int, place: str) -> str:
    if draft is None or not 1 <= turn <= len(draft.prompts):
        raise InputError(f"{place}: 'prompt' is empty. Fill in what the user said, or delete the row.")
    return draft.prompts[turn - 1]


def _link_continued(transcripts: list[Transcript], drafts: dict[str, Draft]) -> list[str]:
    """The items whose conversation continues another item's. They are no independent evidence, so they cluster."""
    if all(len(each.exchanges) == 1 for each in transcripts):
        return []

    def said(each: Transcript, end: int | None = None) -> object:
        return each.model, *((one.session, one.turn, one.prompt, one.response) for one in each.exchanges[:end])

    items = {said(each): each.item for each in transcripts}
    longer = []
    for each in transcripts:
        if (shorter := items.get(said(each, -1), each.item)) != each.item:
            longer.append(each.item)
            for item in (shorter, each.item):
                drafts[item].links.append(("start", shorter))
    return longer


def _assemble(
    found: Mapping[Key, Conversation], drafts: dict[str, Draft], beside: bool, warnings: list[str]
) -> list[Transcript]:
    transcripts = []
    by_item: dict[str, list[dict[str, str]]] = {}
    differing, gaps = [], []
    for (item, model, sample), conversation in found.items():
        draft = drafts[item]
        exchanges = tuple(conversation.turns[key][0] for key in sorted(conversation.turns))
        prompts = tuple(exchange.prompt for exchange in exchanges)
        if not beside and not draft.prompts:
            draft.prompts = prompts
        if any(turn > 1 and (session, turn - 1) not in conversation.turns for session, turn in conversation.turns):
            gaps.append((min(conversation.turns.items())[1][1], item))
        if draft.prompts and prompts[0] != draft.prompts[0] and prompts[0].split() != draft.prompts[0].split():
            differing.append((min(conversation.turns.items())[1][1], item))
        if prompts != draft.prompts:
            draft.link(prompts)
        tags = shared(conversation.tags) | draft.tags
        if conversation.time:  # a column of the file's own named `time`, `week` or `month` stays
            tags = time_tags(conversation.time) | tags
        by_item.setdefault(item, []).append(tags)
        transcripts.append(Transcript(item, model, sample, tags, exchanges))
    if not beside:
        for item, all_tags in by_item.items():
            drafts[item].tags = {
                tag: value for tag, value in all_tags[0].items() if all(each.get(tag) == value for each in all_tags)
            }
    if not any(turn.response for each in transcripts for turn in each.exchanges):
        warnings.append(f"{drafts[transcripts[0].item].place}: every recorded response is empty. Check the column.")
    if longer := _link_continued(transcripts, drafts):
        warnings.append(
            f"{drafts[longer[0]].place}: this conversation repeats another and adds a turn ({len(longer)} in all), so "
            "their first replies count more than once. If they are one conversation, give the rows the same id."
        )
    if 0 < len(untimed := [each for each in found.values() if not each.time]) < len(found):
        warnings.append(
            f"{untimed[0].place}: this conversation has no time ({len(untimed)} in all), so it is in no week or month."
        )
    if gaps:
        warnings.append(
            f"{gaps[0][0]}: the conversation of item '{gaps[0][1]}' skips a turn ({len(gaps)} in all), "
            "so raters see only part of what was said. Check the 'turn' column."
        )
    if differing:
        warnings.append(
            f"{differing[0][0]}: item '{differing[0][1]}' has another prompt here than elsewhere in the suite "
            f"({len(differing)} in all). Generations are compared item by item, so check the ids."
        )
    return transcripts
