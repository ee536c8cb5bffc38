"""A study on real servers and real workers, started with the commands of docs/operations.md."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.support import clinic
from tests.support.cli import all_tables, mh, query, start_mh
from tests.support.postgres import postgres_server
from tests.support.provider import Say

pytestmark = pytest.mark.slow

MANUAL = (Path(__file__).parents[2] / "docs" / "operations.md").read_text().splitlines()
PASSWORD = "notForAnyFile"
PATIENCE_S = 600
MODELS, ITEMS, LIMIT = ("a", "b", "c"), 4, 3
RETIRED = {"j": {"retired": True}}


def documented(start):
    """The manual's one command that starts so."""
    (line,) = (line for line in MANUAL if line.startswith(start))
    return shlex.split(line.replace("$HOST", "127.0.0.1").replace("$PASSWORD", PASSWORD), comments=True)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, *processes):
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        with suppress(OSError):
            if found := condition():
                return found
        assert all(process.poll() is None for process in processes), "a process ended early"
        time.sleep(0.5)
    pytest.fail("waited in vain")


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    pytest.importorskip("dagster_celery", reason="needs the `cluster` extra")
    program = shutil.which("redis-server") or shutil.which("valkey-server") or pytest.skip("needs redis-server")
    port = free_port()
    command = [program, *documented("redis-server")[1:], "--port", str(port)]
    with postgres_server() as new_database:
        broker = subprocess.Popen(command, cwd=tmp_path_factory.mktemp("redis"), start_new_session=True)
        try:
            eventually(lambda: socket.create_connection(("127.0.0.1", port)).close() is None, broker)
            yield new_database, f"redis://:{PASSWORD}@127.0.0.1:{port}/0"
        finally:
            kill(broker)


@pytest.fixture
def variables(servers):
    new_database, broker = servers
    os.environ.update(MH_CALL_LOG=new_database().replace("mh@", f"mh:{PASSWORD}@"), MH_BROKER=broker)


@pytest.fixture
def start(tmp_path):
    """Starts mh, with its output in `.log`. It is killed, and its output shown, when the test ends."""
    with ExitStack() as stack:

        def started(folder, *arguments):
            log = tmp_path / f"{time.monotonic_ns()}.log"
            with log.open("w") as file:
                process = start_mh(folder, *arguments, stdout=file, start_new_session=True)
            process.log = log
            stack.callback(lambda: print(arguments, log.read_text()[-4000:]))
            stack.callback(kill, process)
            return process

        yield started


def write(folder, fake, judges, **keys):
    endpoints = {"e": fake.endpoint(concurrency=LIMIT)}
    free = {"price": {"input": 0, "output": 0}}
    models, judges = dict.fromkeys(MODELS, free), {name: free | more for name, more in judges.items()}
    clinic.write_study(folder, fake, ITEMS, models=models, judges=judges, endpoints=endpoints, **keys)


def write_shared(folder, fake, judges, **keys):
    write(folder, fake, judges, call_log_env="MH_CALL_LOG", **keys)


def contents(folder):
    """All but the times of calls, and the calls of the judges that only the cluster tried."""
    calls = query(folder, "select * exclude (called_at) from calls where model not in ('trial', 'dear') order by all")
    return all_tables(folder, leave_out=("calls", "spend")) | {"calls": calls}


def graphql(port, text, **values):
    body = json.dumps({"query": text, "variables": values}).encode()
    request = urllib.request.Request(f"http://127.0.0.1:{port}/graphql", body, {"content-type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=PATIENCE_S) as reply:
        return json.load(reply)["data"]


def test_a_study_moves_to_two_workers_loses_one_and_gives_the_same_tables(tmp_path, fake, variables, start):
    alone, study = tmp_path / "alone", tmp_path / "shared"
    for number, name in enumerate(MODELS):
        fake.script(name, clinic.responder(agrees=range(number + 1), name=name))
    fake.script("j", clinic.judge(misses=[0]))
    fake.script("next", clinic.judge())
    write(alone, fake, {"j": {}})
    mh(alone, "run")
    shutil.copytree(alone, study)
    write(alone, fake, {**RETIRED, "next": {}})
    mh(alone, "run")
    fake.calls.clear()

    write_shared(study, fake, {"j": {}})
    mh(study, *documented("mh log move")[1:])
    mh(study, *documented("mh cluster setup")[1:])
    assert PASSWORD not in (study / ".dagster" / "dagster.yaml").read_text()
    workers = [start(study, *documented("mh cluster worker")[1:], "--slots", 1) for _ in range(2)]
    eventually(lambda: all("is ready" in worker.log.read_text() for worker in workers), *workers)

    a_typo_saved_during_a_backfill_is_named_and_nothing_is_published(study, fake)
    the_budget_holds_for_all_workers(study, fake)
    a_killed_worker_costs_only_its_calls_in_flight(study, fake, start, workers)
    assert contents(study) == contents(alone)
    a_backfill_from_the_ui_goes_to_a_worker(study, fake, start, workers[1])

    # A plain run finishes the study by itself, and has no use for the broker.
    kill(workers[1])
    del os.environ["MH_BROKER"]
    assert f"{2 * ITEMS} new calls" in mh(study, "run").out
    assert query(study, "select distinct status from judge_verdicts where rater = 'third'") == [("ok",)]


def a_typo_saved_during_a_backfill_is_named_and_nothing_is_published(study, fake):
    """The third partition starts only after a call, and reads the broken file."""

    def careless(call):
        (study / "study.yaml").write_text("version: [")
        return clinic.judge()(call)

    fake.script("trial", careless)
    write_shared(study, fake, {"j": {}, "trial": {}})
    report = (study / "build" / "report.html").read_bytes()
    message = mh(study, "cluster", "backfill", status=1).err
    assert re.search(r"- judge_verdicts \[c, trial\]: .*study.yaml", message)
    assert "Running it again" not in message
    assert (study / "build" / "report.html").read_bytes() == report


def the_budget_holds_for_all_workers(study, fake):
    """A call costs $1. Each partition's four would fit the budget, were it not shared."""
    fake.script("dear", lambda call: Say(json.dumps(clinic.judge()(call)), tokens=(1, 1000)))
    dear = {"price": {"input": 0, "output": 1000}, "params": {"max_tokens": 1000}}
    write_shared(study, fake, {"j": {}, "dear": dear}, budget_usd=5.5)
    ran = mh(study, *documented("mh cluster backfill")[1:], status=1)
    assert len(fake.calls_to("dear")) == 5
    assert "5 new calls" in ran.out
    assert "budget_usd" in ran.err
    fake.calls.clear()


def a_killed_worker_costs_only_its_calls_in_flight(study, fake, start, workers):
    """Each partition's last two calls hang. So the workers want four at once, and three means that both have one."""
    held, go_on = [], threading.Event()

    def slow_judge(call):
        if clinic.number_of(call.prompt) >= ITEMS - 2 and not go_on.is_set():
            held.append(call.prompt)
            go_on.wait(PATIENCE_S)
        return clinic.judge()(call)

    fake.script("next", slow_judge)
    fake.peak.clear()
    write_shared(study, fake, {**RETIRED, "next": {}})
    backfill = start(study, *documented("mh cluster backfill")[1:])
    eventually(lambda: len(held) >= LIMIT, backfill, *workers)
    time.sleep(2)
    assert fake.peak["*"] == LIMIT
    assert len(fake.calls) > LIMIT, "some calls of the killed run are already logged"
    kill(workers[0])
    go_on.set()

    assert backfill.wait(PATIENCE_S) == 0
    assert backfill.log.read_text().count("Its worker was lost. Running it again.") == 1
    assert {call.model for call in fake.calls} == {"next"}
    asked = Counter(call.prompt for call in fake.calls)
    assert len(asked) == len(MODELS) * ITEMS
    repeated = asked - Counter(set(asked))
    assert repeated.total() in (1, 2)
    assert set(repeated) < set(held)


def a_backfill_from_the_ui_goes_to_a_worker(study, fake, start, worker):
    fake.script("third", clinic.judge())
    write_shared(study, fake, {**RETIRED, "next": {}, "third": {}})
    port = free_port()
    ui = start(study, *documented("mh ui")[1:], "--port", port)
    assert "lost_workers" in str(eventually(lambda: graphql(port, SENSORS), ui))
    wanted = {"assetSelection": [{"path": ["judge_verdicts"]}], "partitionNames": ["a|third"]}
    assert graphql(port, LAUNCH, wanted=wanted)["launchPartitionBackfill"].get("backfillId")

    def ended():
        runs = graphql(port, RUNS)["runsOrError"]["results"]
        return [run for run in runs if run["status"] in ("SUCCESS", "FAILURE")]

    (run,) = eventually(ended, ui, worker)
    assert run["status"] == "SUCCESS"
    assert f"took run {run['runId'][:8]}" in worker.log.read_text()
    assert len(fake.calls_to("third")) == ITEMS
    ui.terminate()
    ui.wait(PATIENCE_S)


SENSORS = "{ repositoriesOrError { ... on RepositoryConnection { nodes { sensors { name } } } } }"
RUNS = '{ runsOrError(filter: {pipelineName: "__ASSET_JOB"}) { ... on Runs { results { runId status } } } }'
LAUNCH = """mutation ($wanted: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $wanted) {
    ... on LaunchBackfillSuccess { backfillId } ... on PythonError { message } } }"""


def test_a_backfill_with_no_worker_gives_up_and_leaves_no_run_to_start_later(tmp_path, fake, variables):
    from mh_pipeline.orchestration.instance import open_instance
    from mh_pipeline.paths import Folder

    write_shared(tmp_path, fake, {"j": {}})
    assert "mh cluster setup" in mh(tmp_path, "cluster", "backfill", status=2).err
    mh(tmp_path, "cluster", "setup")
    assert "No worker" in mh(tmp_path, "cluster", "backfill", "--wait", 0, status=1).err
    with open_instance(Folder(tmp_path)) as instance:
        assert [run.status.value for run in instance.get_runs()] == ["CANCELED"]


@pytest.mark.parametrize(
    ("variable", "value", "status", "says"),
    [
        ("MH_BROKER", "", 2, "MH_BROKER, which is not set"),
        ("MH_BROKER", "amqp://:{password}@127.0.0.1:{closed}", 2, "MH_BROKER must hold a URL"),
        ("MH_BROKER", "redis://:{password}@127.0.0.1:{closed}", 1, "Redis or Valkey server in $MH_BROKER"),
        ("MH_CALL_LOG", "", 2, "MH_CALL_LOG, which is not set"),
        ("MH_CALL_LOG", "mysql://mh:{password}@127.0.0.1:{closed}/mh", 2, "MH_CALL_LOG must hold a URL"),
        ("MH_CALL_LOG", "postgres://mh:{password}@127.0.0.1:{closed}/mh", 1, "PostgreSQL server in $MH_CALL_LOG"),
    ],
)
def test_a_bad_url_is_named_and_its_password_is_not(tmp_path, fake, variables, variable, value, status, says):
    write_shared(tmp_path, fake, {"j": {}})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        os.environ[variable] = value.format(password=PASSWORD, closed=closed.getsockname()[1])
        message = mh(tmp_path, "cluster", "setup", status=status).err
    assert says in message
    assert PASSWORD not in message
    assert not (tmp_path / ".dagster").exists()


def test_setup_says_what_a_study_or_a_machine_lacks(tmp_path, fake, monkeypatch):
    write(tmp_path, fake, {"j": {}})
    assert "call_log_env" in mh(tmp_path, "cluster", "setup", status=2).err
    write_shared(tmp_path, fake, {"j": {}})
    message = mh(tmp_path, "cluster", "setup", "--broker-env", f"redis://:{PASSWORD}@127.0.0.1", status=2).err
    assert "the name of a variable" in message
    assert PASSWORD not in message
    monkeypatch.setitem(sys.modules, "dagster_celery", None)
    for command in ("setup", "worker", "backfill"):
        assert "mh-pipeline[cluster]" in mh(tmp_path, "cluster", command, status=2).err
