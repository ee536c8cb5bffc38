"""Recorded conversations: a row for each turn, for each chat, or for each prompt with a column per model."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ...errors import InputError, choose_from
from ..formats.grid import name_key
from ..label_rows import counts
from ..model import Exchange, Transcript
from ..names import recorded_name_problem
from ..spec import SuiteSpec
from ..table import TextTable
from ..tool_calls import calls_text
from .chat_log import REPLY_CALLS, STOP_COLUMNS, chat_at, row_calls, with_chat_defaults, with_messages
from .conversations import Conversation, Gathered, Key
from .drafts import GROUPING, Draft
from .inspect_log import is_inspect_log, read_inspect_logs
from .mapping import REMEDY, in_one_spelling, mapped_table, shared, tags_of, with_derived_ids
from .ratings import rating_columns
from .times import time_tags, times_of

COLUMNS = (*GROUPING, "model", "prompt", "response", "messages", "sample", "session", "turn", *STOP_COLUMNS)


def transcript_tables(paths: Sequence[Path], spec: SuiteSpec, unmet: set[str] | None) -> Iterator[TextTable]:
    """One at a time, so that a year of logs is never in memory twice."""
    if len(paths) > 1 and all(map(is_inspect_log, paths)):
        yield read_inspect_logs(paths)  # Inspect writes a log for each model
    else:
        yield from (transcript_table(path, spec, unmet) for path in paths)


def transcript_table(path: Path, spec: SuiteSpec, unmet: set[str] | None) -> TextTable:
    table = read_inspect_logs([path]) if is_inspect_log(path) else mapped_table(path, spec, COLUMNS, unmet)
    table = in_one_spelling(with_messages(table), _not_tags(spec) - {"model"})
    if "messages" in table.columns:
        return with_chat_defaults(table, derive=spec.derive_ids)
    return with_derived_ids(table, "prompt") if spec.derive_ids else table


def _not_tags(spec: SuiteSpec) -> set[str]:
    return {*COLUMNS, REPLY_CALLS, *map(name_key, spec.responses.values()), *rating_columns(spec)}


def read_transcripts(
    tables: Iterable[TextTable], spec: SuiteSpec, drafts: dict[str, Draft], warnings: list[str]
) -> list[Transcript]:
    """With no `drafts` from another source, the transcripts' own items are added to them.

    An item that has to be renamed is renamed in its table too, where its ratings stand.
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
    warnings += gathered.warnings()
    for (item, *_), conversation in gathered.found.items():
        draft = drafts.get(item) or drafts.setdefault(item, Draft(item, conversation.place))
        for row, place in conversation.groups:
            draft.group(row, place)
    return _assemble(gathered.found, drafts, beside, warnings)


def _conversations(
    table: TextTable, spec: SuiteSpec, drafts: Mapping[str, Draft], warnings: list[str]
) -> dict[Key, Conversation]:
    replies = {model: name_key(column) for model, column in spec.responses.items()}
    _require(table, replies, bool(drafts))
    not_tags = _not_tags(spec)
    found: dict[Key, Conversation] = {}
    greetings = []
    times = times_of(table, warnings)
    numbers = zip(*(counts(table, name) for name in ("sample", "session", "turn")), strict=True)
    for index, (row, (sample, session, turn)) in enumerate(zip(table.rows(), numbers, strict=True)):
        name, place, tags = row["item"], table.place(index), tags_of(row, not_tags)
        if drafts and name not in drafts:
            raise InputError(f"{place}: the suite's other file has no item '{name}'. {choose_from(name, drafts)}")
        grouping = {key: row[key] for key in ("split", "cluster") if row.get(key)}
        said = {model: row[column] for model, column in replies.items()} or {row["model"]: row.get("response", "")}
        for model, response in said.items():
            # In a file with a column for each model, the column could be any model's.
            calls = [] if replies else row_calls(row, place, shown=spec.show_tools)
            if row.get("messages"):
                pairs, greeted = chat_at(table, index, row["messages"], response, calls)
                greetings += [place] * greeted
            else:
                prompt = row.get("prompt") or _prompt_of(drafts.get(name), turn or 1, place)
                pairs = [(prompt, response, calls_text(calls))]
            conversation = found.setdefault((name, model, sample or 1), Conversation(place))
            conversation.absorb(Conversation(place, {}, [tags], ((grouping, place),) * bool(grouping), times[index]))
            # A row's stop reason is that of its last reply.
            stops = [""] * (len(pairs) - 1) + [next(filter(None, map(row.get, STOP_COLUMNS)), "")]
            for number, (pair, stop) in enumerate(zip(pairs, stops, strict=True), turn or 1):
                exchange = Exchange(session or 1, number, *pair[:2], stop, pair[2])
                conversation.add(exchange, place, name, rated=spec.ratings is not None)
    if greetings:
        warnings.append(
            f"{greetings[0]}: the assistant speaks first ({len(greetings)} in all). "
            "That opening answers no message, so it is not rated."
        )
    return found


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
        if conversation.time:  # a column of the file's own named `week` or `month` stays
            tags = time_tags(conversation.time) | tags | {"time": conversation.time}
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
            "their first replies count more than once. If each request was logged, keep only a conversation's last."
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
