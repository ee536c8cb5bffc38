"""Backfills and runs launched in the real Dagster UI, under one daemon."""

import pytest

from tests.support import clinic
from tests.support.cli import query
from tests.support.provider import error
from tests.support.ui import PATIENCE_S, Ui, webhook

pytestmark = pytest.mark.slow
ITEMS, CRITERIA = 2, 2
ASSETS = """{ assetNodes { opName assetKey { path } tags { key } description partitionKeys
    assetMaterializations(limit: 1) { metadataEntries { label
        ... on IntMetadataEntry { intValue } ... on MarkdownMetadataEntry { mdStr }
        ... on TableSchemaMetadataEntry { schema { columns { name } } } } } } }"""
CHECKS = """query ($name: String!) { assetCheckExecutions(
    assetKey: {path: ["judge_verdicts"]}, checkName: $name, limit: 99) { status partition } }"""
PARTITIONS = """{ assetNodeOrError(assetKey: {path: ["judge_verdicts"]}) { ... on AssetNode {
    partitionStats { numMaterialized numFailed } } } }"""
STATUS = (
    """query ($id: String!) { partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } } }"""
)
RETRY = """mutation ($id: String!) { reexecutePartitionBackfill(
    reexecutionParams: {parentRunId: $id, strategy: FROM_FAILURE}) { ... on LaunchBackfillSuccess { backfillId } } }"""


def write(folder, fake, judges=("j",), models=("a",), keyed=False):
    endpoints = {"e": fake.endpoint(), "keyed": fake.endpoint(**{"api_key_env": "MH_UNSET_KEY"} if keyed else {})}
    keys = {"endpoints": endpoints, "automation": {"webhook_env": "MH_TEST_HOOK"}}
    clinic.write_study(folder, fake, ITEMS, models=models, judges=judges, **keys)


def assets(ui):
    return {node["assetKey"]["path"][0]: node for node in ui.ask(ASSETS)}


def metadata(node):
    return {entry["label"]: entry for entry in node["assetMaterializations"][0]["metadataEntries"]}


def outcome(ui, backfill):
    def status():
        found = ui.ask(STATUS, id=backfill["tags"][0]["value"])["status"]
        return found not in ("REQUESTED", "FAILING") and found

    return ui.until(status)


def test_the_ui_tells_the_truth(tmp_path, fake, browser):
    write(tmp_path, fake)
    with webhook() as hook, Ui(tmp_path) as ui:
        the_main_assets_build_from_nothing_in_a_study_with_no_jury(ui, tmp_path)
        dbts_tables_show_their_columns_and_their_sql(ui, browser)
        a_judge_that_is_down_or_has_no_key_fails_its_partition(ui, tmp_path, fake, hook)
        no_report_is_published_without_a_new_resampled_model(ui, tmp_path, fake)


def the_main_assets_build_from_nothing_in_a_study_with_no_jury(ui, folder):
    nodes = assets(ui)
    main = {node["opName"] for node in nodes.values() if {"key": "main"} in node["tags"]}
    # The UI adds the assets that are written by the same step.
    backfill = ui.backfill([name for name, node in nodes.items() if node["opName"] in main], allPartitions=True)
    assert outcome(ui, backfill) == "COMPLETED_SUCCESS"
    assert query(folder, "select count(*) from ratings") == [(ITEMS * CRITERIA,)]
    assert (folder / "build" / "report.html").exists()
    assert all(node["assetMaterializations"] for node in assets(ui).values())


def dbts_tables_show_their_columns_and_their_sql(ui, browser):
    ratings = assets(ui)["ratings"]
    shown = metadata(ratings)
    assert {"name": "invented_quotes"} in shown["dagster/column_schema"]["schema"]["columns"]
    assert "union all" in shown["sql"]["mdStr"]
    assert "{{" not in ratings["description"] + shown["sql"]["mdStr"]
    page = browser.new_page(viewport={"width": 1400, "height": 1000})
    page.set_default_timeout(PATIENCE_S * 1000)
    page.goto(f"{ui.url}/assets/ratings")
    page.get_by_text("rater_kind", exact=True).first.wait_for()
    page.close()


def a_judge_that_is_down_or_has_no_key_fails_its_partition(ui, folder, fake, hook):
    judges = {"j": {}, "down": {}, "keyless": {"endpoint": "keyed"}}
    fake.script("down", error(404, "No such model.", code="model_not_found"))
    write(folder, fake, judges, keyed=True)
    ui.until(lambda: "a|keyless" in assets(ui)["judge_verdicts"]["partitionKeys"])
    first = ui.backfill(["judge_verdicts"], allPartitions=True)
    runs = {run["tags"]["dagster/partition"]: run for run in ui.ended(3, **first)}
    assert [runs[f"a|{judge}"]["status"] for judge in judges] == ["SUCCESS", "FAILURE", "FAILURE"]
    assert "No such model" in ui.page_of(runs["a|down"])
    assert "MH_UNSET_KEY, which is not set" in ui.page_of(runs["a|keyless"])
    assert not fake.calls_to("keyless")
    assert ui.ask(PARTITIONS)["partitionStats"] == {"numMaterialized": 1, "numFailed": 2}
    checks = {(each["partition"], each["status"]) for each in ui.ask(CHECKS, name="complete")}
    assert checks == {("a|j", "SUCCEEDED"), ("a|down", "FAILED"), ("a|keyless", "EXECUTION_FAILED")}
    assert outcome(ui, first) == "COMPLETED_FAILED"

    ui.until(lambda: hook.got)
    assert "would send 1 messages" in ui.preview("notify")
    assert [(body["event"], "`judge_verdicts` failed" in body["text"]) for body in hook.got] == [("failed_run", True)]

    fake.script("down", clinic.judge())
    write(folder, fake, judges)
    again = ui.ask(RETRY, id=first["tags"][0]["value"])["backfillId"]
    runs = ui.ended(2, tags=[{"key": "dagster/backfill", "value": again}])
    assert {run["tags"]["dagster/partition"]: run["status"] for run in runs} == {
        "a|down": "SUCCESS",
        "a|keyless": "SUCCESS",
    }
    assert len(fake.calls_to("j")) == len(fake.calls_to("keyless")) == ITEMS
    shown = metadata(assets(ui)["judge_verdicts"])
    assert shown["dagster/partition_row_count"]["intValue"] == ITEMS * CRITERIA
    assert shown["dagster/row_count"]["intValue"] == 3 * ITEMS * CRITERIA


def no_report_is_published_without_a_new_resampled_model(ui, folder, fake):
    report = (folder / "build" / "report.html").read_bytes()
    write(folder, fake, models={"a": {}, "new": {"resample": "manual"}})
    (run,) = ui.ended(1, runIds=[ui.launch("publish")])
    assert run["status"] == "FAILURE"
    assert "responses [new@first]" in ui.page_of(run)
    assert (folder / "build" / "report.html").read_bytes() == report
    ui.until(lambda: assets(ui)["responses"]["partitionKeys"] == ["a", "new@first"])
