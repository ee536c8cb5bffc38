"""Every call that the study has made, with its tokens and its cost."""

from mh_pipeline.plan import PUBLISH, Part, Plan, Stage
from mh_pipeline.stages.walk import Work
from mh_pipeline.tables.records import CALLS


class Calls(Stage):
    tables = (CALLS,)
    job = PUBLISH
    reads_call_log = True

    def fingerprint(self, plan: Plan, part: Part) -> object:
        return plan.log_stamp

    async def run(self, work: Work) -> None:
        work.emit(CALLS, work.log.call_rows())


STAGE = Calls()
