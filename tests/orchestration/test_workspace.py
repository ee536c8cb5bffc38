from itertools import pairwise
from pathlib import Path

import dagster as dg
from dagster._core.workspace.load import load_workspace_process_context_from_yaml_paths

WORKSPACE = Path(__file__).parents[2] / "workspace.yaml"
LINEAGE = ["vignettes", "prompts", "responses", "judge_verdicts", "jury_votes", "ratings", "agreement", "report"]


def test_the_workspace_loads_with_unbroken_lineage_even_on_a_broken_study(tmp_path, monkeypatch):
    (tmp_path / "study.yaml").write_text("version: [")
    monkeypatch.setenv("MH_STUDY", str(tmp_path))
    with (
        dg.instance_for_test() as instance,
        load_workspace_process_context_from_yaml_paths(instance, [str(WORKSPACE)]) as process,
    ):
        graph = process.create_request_context().asset_graph
        nodes = {node.key.path[-1]: node for node in graph.asset_nodes}
        for upstream, downstream in pairwise(LINEAGE):
            assert nodes[upstream].key in nodes[downstream].parent_keys
        assert graph.get_ancestor_asset_keys(nodes["report"].key, include_self=True) == {n.key for n in nodes.values()}
        assert all(node.description for node in nodes.values())
        (location,) = process.create_request_context().code_locations
        (repository,) = location.get_repositories().values()
        jobs = {job.name: job.description for job in repository.get_all_jobs() if job.name != "__ASSET_JOB"}
        assert {name for name in jobs if jobs[name]} == {"prepare", "respond", "judge", "vote", "publish", "refresh"}
        assert all(check.description for check in repository.get_asset_check_node_snaps())
        assert [name for name, node in nodes.items() if not node.check_keys] == ["warehouse"]
