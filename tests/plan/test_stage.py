import subprocess
import sys

import pytest

from tests.support import clinic
from tests.support.cli import query, start_mh

NEW_STAGE = """
from mh_pipeline.llm.request import Message, Request
from mh_pipeline.plan import Stage
from mh_pipeline.study.endpoints import ModelRef
from mh_pipeline.tables.declare import GENERATION, ITEM, Column, Table

GISTS = Table("gists", "One row per response.", ("generation", "item"), (GENERATION, ITEM, Column("gist", "text", "")))


class Gists(Stage):
    tables = (GISTS,)
    partitions = ("generation",)
    upstream = ("responses",)
    job = "summarise"

    def fingerprint(self, plan, part):
        return None

    def endpoints(self, plan, part):
        return {"e"}

    async def run(self, work):
        async def summarise(row):
            request = Request(ModelRef(endpoint="e", model="gist"), (Message.of("user", row["text"]),))
            work.emit(GISTS, [row | {"gist": (await work.caller.call(request)).text}])

        async for rows in work.read():
            for row in rows:
                await work.start(summarise, row)


STAGE = Gists()
"""
WITH_IT = """
import sys
import mh_pipeline.assets
from mh_pipeline.cli.root import main

mh_pipeline.assets.__path__.append(sys.argv[1])
for command in (["plan", "--format", "csv"], ["run"], ["run"]):
    main(["-C", sys.argv[2], *command], standalone_mode=False)
from mh_pipeline.orchestration.jobs import pipeline
print("job builds", *pipeline().resolve_job_def("summarise").asset_layer.selected_asset_keys)
"""


@pytest.mark.slow
def test_one_new_file_is_planned_priced_fetched_built_and_published(tmp_path, fake):
    (added := tmp_path / "assets").mkdir()
    (added / "gists.py").write_text(NEW_STAGE)
    fake.script("a", clinic.responder())
    fake.script("gist", lambda call: call.prompt[-4:])
    clinic.write_study(study := tmp_path / "study", fake, 2)
    ran = subprocess.run([sys.executable, "-c", WITH_IT, added, study], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert "gists,a,,missing,2," in ran.stdout
    assert "6 new calls" in ran.stdout
    assert "0 new calls; 0 of" in ran.stdout
    assert "job builds AssetKey(['gists'])" in ran.stdout
    assert query(study, "select item, gist from gists order by all") == [("n0", "[a0]"), ("n1", "[a1]")]


def test_planning_never_imports_dagster(tmp_path, fake):
    clinic.write_study(tmp_path, fake, 1)
    with start_mh(tmp_path, "plan", env={"PYTHONPROFILEIMPORTTIME": "1"}) as planning:
        imported = [line.rpartition("|")[2].strip() for line in planning.communicate()[0].splitlines()]
    assert planning.returncode == 0
    assert "mh_pipeline.stages.walk" in imported
    assert "dagster" not in imported
