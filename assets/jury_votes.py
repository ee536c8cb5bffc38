"""Each jury's vote on one generation's responses, from the verdicts of its judges."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from mh_pipeline.dialogue.records import Response
from mh_pipeline.plan import Part, Plan, Stage
from mh_pipeline.rating.answer import Answer, rating_row
from mh_pipeline.stages.read import read_responses
from mh_pipeline.stages.walk import Work
from mh_pipeline.storage import parquet
from mh_pipeline.storage.parquet import Row
from mh_pipeline.tables.declare import KEY
from mh_pipeline.tables.records import JURY_VOTES

COLUMNS = (*KEY, "rubric", "criterion", "status", "value", "evidence")
conversation_of = itemgetter(*KEY[:4])
rated_of = itemgetter("session", "turn", "rubric")
Answers = dict[tuple[int, int, str], dict[str, Answer]]  # and then by criterion


class JuryVotes(Stage):
    tables = (JURY_VOTES,)
    partitions = ("generation",)
    upstream = ("judge_verdicts",)
    job = "vote"

    def parts(self, plan: Plan) -> list[Part]:
        return super().parts(plan) if plan.study.spec.juries else []

    def inputs(self, plan: Plan, part: Part) -> list[Part]:
        seats = sorted({seat for jury in plan.study.spec.juries.values() for seat in jury.seats})
        return [Part("judge_verdicts", part.generation, seat) for seat in seats]

    def fingerprint(self, plan: Plan, part: Part) -> object:
        juries = [[name, jury.model_dump()] for name, jury in plan.study.spec.juries.items()]
        return [juries, plan.rubrics_hash, plan.items_hash]

    async def run(self, work: Work) -> None:
        work.emit(JURY_VOTES, jury_rows(work.plan, str(work.part.generation)))


STAGE = JuryVotes()


class Seat:
    """Reads a judge's file a conversation at a time. Every file keeps the order of the responses."""

    def __init__(self, rows: Iterator[Row]) -> None:
        self.groups = groupby(rows, key=conversation_of)
        self.ahead = next(self.groups, None)

    def take(self, conversation: tuple[object, ...]) -> Answers:
        if self.ahead is None or self.ahead[0] != conversation:
            return {}
        found: Answers = {}
        for row in self.ahead[1]:
            answer = Answer(row["status"], row["value"], None, tuple(row["evidence"]))
            found.setdefault(rated_of(row), {})[row["criterion"]] = answer
        self.ahead = next(self.groups, None)
        return found


def jury_rows(plan: Plan, generation: str) -> Iterator[Row]:
    study = plan.study
    files = plan.upstream(Part("jury_votes", generation))
    seats = {str(file.judge): Seat(parquet.read(file.path(study.folder), COLUMNS)) for file in files}
    for conversation, group in groupby(read_responses(study.folder, generation), key=lambda each: each.key[:4]):
        turns: dict[tuple[int, int], Response] = {(each.session, each.turn): each for each in group}
        answers = {judge: seat.take(conversation) for judge, seat in seats.items()}
        for name, jury in study.spec.juries.items():
            for rated in dict.fromkeys(rated for judge in sorted(jury.seats) for rated in answers[judge]):
                session, turn, rubric = rated
                if jury.rubrics is not None and rubric not in jury.rubrics:
                    continue
                given = [answers[judge][rated] for judge in jury.seats if rated in answers[judge]]
                criteria = [each for each in study.rubrics[rubric].criteria if any(each.id in seat for seat in given)]
                response = turns[session, turn]
                votes = plan.panel.settle(name, criteria, response.tags, given)
                for criterion in criteria:
                    yield rating_row(response, rubric, criterion, name, "jury", votes[criterion.id])
