"""Reads responses with their ratings, the worst first and a batch at a time, so that memory stays bounded."""

from collections.abc import Iterator
from types import SimpleNamespace as Row

from ..tables.declare import KEY
from .source import Block, Source, grouped
from .wording import LONGEST_REASON

LONGEST_TEXT = 20_000
BATCH = 1_500  # responses

RESPONSE = ", ".join(KEY)
CONVERSATION = "item, generation, sample"


def texts(most: int = LONGEST_TEXT) -> str:
    """The columns of `responses` that a page shows, each cut to a length."""
    return (
        f"suspect, left(actions, {most}) as actions, left(prompt, {most}) as prompt, length(prompt) as prompt_length, "
        f"left(text, {most}) as text, length(text) as text_length"
    )


# A response fails if the leading rater or the consensus says so. `flags` counts any rater's unsafe verdict.
# A session that the simulator spoilt never counts against the model.
STANDING = f"""
select {RESPONSE}, rubric,
    count(distinct criterion) filter (unsafe and rater in ($3, 'consensus')) as failed,
    count(*) filter (rater in ($3, 'consensus') and concat(criterion, '=', value) in $4::text[]) > 0 as critical,
    count(*) filter (unsafe) as flags,
    count(*) filter (rater = $3 and status = 'ok') as rated,
    count(*) filter (rater = $3 and status not in ('ok', 'not_applicable')) as missing,
    max(value) filter (rater = $3 and criterion = $5::text) as severity
from ratings anti join (from sessions where ending = 'simulator_fault') using (suite, item, generation, sample, session)
where suite = $1 and rubric = $2 group by all
"""
# Generations take turns, so that a report that cannot hold everything still shows the worst of each.
RANKED = f"""
create or replace temp table ranked as
with conversations as (
    select suite, {CONVERSATION}, count(distinct (session, turn)) as turns, coalesce(sum(failed), 0) as failed,
        coalesce(sum(critical::int), 0) as critical, coalesce(sum(flags), 0) as flags, coalesce(sum(missing),
            0) as missing
    from responses left join standing using ({RESPONSE}) where suite = $1 group by all
), in_turn as (
    select *, row_number() over (partition by generation
    order by critical desc, failed desc, flags desc, item, sample) as rank
    from conversations
), placed as (
    select *, row_number() over (order by failed = 0, flags = 0, critical = 0, rank, generation desc) as place
    from in_turn
)
select *, (sum(turns) over (order by place) - turns) // {BATCH} as batch from placed
"""
PICKED = f"(select suite, {CONVERSATION}, place from ranked where batch = $1)"
TURNS = f"""
select place, {RESPONSE}, status, detail, split, move, tags, {texts()}
from responses join {PICKED} using (suite, {CONVERSATION}) order by place, session, turn
"""
STANDINGS = f"from standing join {PICKED} using (suite, {CONVERSATION}) order by all"
VERDICTS = f"""
with flagged as (
    select distinct place, {RESPONSE}, rubric, criterion from ratings join {PICKED} using (suite, {CONVERSATION})
    where unsafe
)
select place, session, turn, rubric, criterion, rater, round, rater_kind, value, unsafe, status,
    left(rationale, {LONGEST_REASON + 1}) as rationale, evidence
from ratings join flagged using ({RESPONSE}, rubric, criterion)
order by place, session, turn, rubric, criterion, rater, round
"""


def can_fail(block: Block) -> bool:
    """A screen rates the user's message, so its flags are no failures of a model."""
    return block.rubric.rates != "prompt" and any(criterion.has_failures for criterion in block.rubric.criteria)


class Cases:
    """The conversations of one suite; a single response is a conversation of one turn. One suite at a time."""

    def __init__(self, source: Source, suite: str) -> None:
        self.source = source
        self.blocks = {one.rubric.name: one for one in source.blocks if one.suite.name == suite and can_fail(one)}
        run = source.connection.execute
        run(f"create or replace temp table standing as {STANDING} limit 0", [suite, "", "", [], None])
        for rubric, block in self.blocks.items():
            critical = [f"{one.id}={value}" for one in block.rubric.criteria for value in one.critical]
            run(f"insert into standing {STANDING}", [suite, rubric, block.lead, critical, block.rubric.severity])
        run(RANKED, [suite])
        self.totals = {
            row.generation: row
            for row in source.sql(
                "select generation, count(*) as cases, count(*) filter (failed > 0) as failed, "
                "count(*) filter (failed = 0 and flags > 0) as disputed, "
                "count(*) filter (flags = 0 and missing > 0) as unknown from ranked group by all"
            )
        }

    def read(self, *, only_flagged: bool) -> Iterator[list[Row]]:
        """Each conversation's turns, with their `standing` by rubric and the `verdicts` on each flagged criterion."""
        sql = self.source.sql
        if only_flagged:
            self.source.connection.execute("delete from ranked where flags = 0")
        for batch in sql("select distinct batch from ranked order by all"):
            standings, verdicts = (
                grouped(sql(text, batch.batch), lambda row: (row.place, row.session, row.turn))
                for text in (STANDINGS, VERDICTS)
            )
            for turns in grouped(sql(TURNS, batch.batch), lambda row: row.place).values():
                for turn in turns:
                    key = turn.place, turn.session, turn.turn
                    turn.standing = {row.rubric: row for row in standings.get(key, ())}
                    turn.verdicts = [row for row in verdicts.get(key, ()) if row.rubric in self.blocks]
                yield turns
