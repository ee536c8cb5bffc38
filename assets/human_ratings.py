"""People's labels, bound to the responses that they read."""

from mh_pipeline.plan import PUBLISH, Part, Plan, Stage
from mh_pipeline.rating.people import human_ratings
from mh_pipeline.rating.subject import subjects
from mh_pipeline.stages.read import stored_responses
from mh_pipeline.stages.walk import Work
from mh_pipeline.storage.labels import labels_stamp
from mh_pipeline.tables.labels import LABEL_GAPS, ORPHAN_LABELS
from mh_pipeline.tables.records import HUMAN_RATINGS


class HumanRatings(Stage):
    tables = (HUMAN_RATINGS, ORPHAN_LABELS, LABEL_GAPS)
    upstream = ("responses",)
    job = PUBLISH

    def fingerprint(self, plan: Plan, part: Part) -> object:
        suites = [suite.spec.model_dump_json() for suite in plan.study.suites.values()]
        return [plan.once(labels_stamp, plan.study.folder), plan.rubrics_hash, suites, dict(plan.study.files)]

    async def run(self, work: Work) -> None:
        # Not from the walk: nobody can have labelled a response that is still to come.
        attached = human_ratings(work.study, subjects(stored_responses(work.study, work.plan)))
        work.emit(HUMAN_RATINGS, attached.rows)
        work.emit(ORPHAN_LABELS, attached.orphans)
        work.emit(LABEL_GAPS, attached.gaps)


STAGE = HumanRatings()
