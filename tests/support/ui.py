"""A real `mh ui`, with its daemon, and a webhook for it to post to."""

import json
import os
import signal
import socket
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2

from mh_pipeline.orchestration.instance import SETTINGS
from tests.support.cli import start_mh

PATIENCE_S = 300
LOCATION = "mh_pipeline.orchestration.definitions"
REPOSITORY = {"repositoryLocationName": LOCATION, "repositoryName": "__repository__"}
RUNS = """query ($filter: RunsFilter) { runsOrError(filter: $filter) { ... on Runs { results {
    runId jobName status tags { key value } } } } }"""
EVENTS = """query ($id: ID!) { logsForRun(runId: $id) { ... on EventConnection { events {
    ... on MessageEvent { message } ... on ExecutionStepFailureEvent { error { message } } } } } }"""
LAUNCH = """mutation ($run: ExecutionParams!) { launchRun(executionParams: $run) {
    ... on LaunchRunSuccess { run { runId } } ... on PythonError { message } } }"""
BACKFILL = """mutation ($wanted: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $wanted) {
    ... on LaunchBackfillSuccess { backfillId } ... on PythonError { message } } }"""
SWITCHES = """{ repositoriesOrError { ... on RepositoryConnection { nodes {
    sensors { name state: sensorState { status ticks(dayRange: 1, limit: 9) { skipReason } } }
    schedules { name state: scheduleState { status } } } } } }"""
PREVIEW = """mutation ($sensor: SensorSelector!) { sensorDryRun(selectorData: $sensor, cursor: null) {
    ... on DryRunInstigationTick { evaluationResult { skipReason error { message } } } } }"""


@contextmanager
def webhook():
    """It keeps what it accepts in `got`. Its URL is in MH_TEST_HOOK."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            server.got += [body] * (server.status == 200)
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.got, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        os.environ["MH_TEST_HOOK"] = f"http://127.0.0.1:{server.server_port}/secret-path"
        yield server
        server.shutdown()


class Ui:
    """Leaving it kills the UI, the daemon and their runs, as a power cut would."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url, self._log = f"http://127.0.0.1:{port}", folder / f"ui-{port}.log"
        self._client = httpx2.Client(timeout=PATIENCE_S, trust_env=False)
        # The shortest intervals that the daemon allows. That of backfills is fixed, at 30 seconds.
        quick = os.environ | {"MH_SENSOR_SECONDS": "5"}
        (folder / ".dagster" / "dagster.yaml").write_text(f"{SETTINGS}run_queue: {{dequeue_interval_seconds: 1}}\n")
        with self._log.open("w") as log:
            self._process = start_mh(folder, "ui", "--port", port, stdout=log, env=quick, start_new_session=True)

    def __enter__(self):
        try:
            self.until(self.switches)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._client.close()
        print(self._log.read_text()[-4000:])

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while True:
            with suppress(httpx2.TransportError):
                if found := condition():
                    return found
            assert self._process.poll() is None, "mh ui ended"
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(1)

    def ask(self, query, **variables):
        """The one field that the query asks for."""
        answer = self._client.post(f"{self.url}/graphql", json={"query": query, "variables": variables}).json()
        assert "errors" not in answer, answer["errors"]
        (found,) = answer["data"].values()
        return found

    def runs(self, **where):
        """The oldest first."""
        runs = self.ask(RUNS, filter=where)["results"][::-1]
        return [run | {"tags": {tag["key"]: tag["value"] for tag in run["tags"]}} for run in runs]

    def ended(self, count, **where):
        def all_of_them():
            runs = [run for run in self.runs(**where) if run["status"] in ("SUCCESS", "FAILURE", "CANCELED")]
            return len(runs) >= count and runs

        return self.until(all_of_them)

    def page_of(self, run):
        """All that the run's page says."""
        return str(self.ask(EVENTS, id=run["runId"])["events"])

    def launch(self, job="__ASSET_JOB", partition=None, assets=()):
        tags = [{"key": "dagster/partition", "value": partition}] if partition else []
        selector = REPOSITORY | {"jobName": job, "assetSelection": [{"path": [name]} for name in assets] or None}
        run = {"selector": selector, "executionMetadata": {"tags": tags}}
        return self.ask(LAUNCH, run=run)["run"]["runId"]

    def backfill(self, assets, **partitions):
        """Gives the filter for its runs."""
        launched = self.ask(BACKFILL, wanted={"assetSelection": [{"path": [name]} for name in assets], **partitions})
        return {"tags": [{"key": "dagster/backfill", "value": launched["backfillId"]}]}

    def switches(self):
        nodes = self.ask(SWITCHES).get("nodes", ())
        return {each["name"]: each["state"] for node in nodes for each in (*node["sensors"], *node["schedules"])}

    def running(self):
        return {name for name, state in self.switches().items() if state["status"] == "RUNNING"}

    def says(self, sensor, text):
        return self.until(lambda: text in str(self.switches()[sensor]["ticks"]))

    def preview(self, sensor):
        return self.ask(PREVIEW, sensor=REPOSITORY | {"sensorName": sensor})["evaluationResult"]["skipReason"]
