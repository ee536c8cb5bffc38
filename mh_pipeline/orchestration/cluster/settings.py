"""A study's cluster: its entries in .dagster/dagster.yaml, and its two servers. Importable without the extra."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import yaml

from ...errors import InputError, MhError
from ...hashing import digest
from ...llm.keys import secret
from ...paths import Folder
from ...storage.atomic import write_text
from ...study.model import Study

if TYPE_CHECKING:
    from psycopg2.extensions import cursor
    from redis import Redis

EXTRA = ("dagster_celery", "dagster_postgres", "psycopg2", "redis")
# No step prints. The default copies each run's output with processes of its own, which can outlive a killed run.
NO_CAPTURE = {
    "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
}
LAUNCHER = {"module": "dagster_celery.launcher", "class": "CeleryRunLauncher"}
CONNECT_TIMEOUT_S = 10
# Runs from the UI that may be on the workers or waiting for one. The workers' slots are the real limit.
UI_RUNS = 100


@dataclass(frozen=True)
class Cluster:
    """Names of variables, since their URLs may hold passwords."""

    broker_env: str
    history_env: str
    queue: str

    def environment(self) -> dict[str, str]:
        """What Dagster needs to open its history, which is checked here since Dagster's own message is a traceback."""
        with self.history():
            pass
        # SQLAlchemy takes a bare postgresql:// for another driver.
        return {self.history_env: f"postgresql+psycopg2://{self._history_address()}"}

    @contextmanager
    def history(self, name: str = "mh") -> Iterator["cursor"]:
        """A connection to Dagster's database, which the server lists under this name."""
        require_extra()
        import psycopg2

        url = f"postgresql://{self._history_address()}"
        try:
            password = psycopg2.extensions.parse_dsn(url).get("password")
        except psycopg2.Error:
            raise self._not_postgres() from None
        try:
            with closing(psycopg2.connect(url, connect_timeout=CONNECT_TIMEOUT_S, application_name=name)) as connection:
                connection.autocommit = True
                yield connection.cursor()
        except psycopg2.Error as error:
            raise _unreachable("PostgreSQL", self.history_env, error, password) from None

    @contextmanager
    def broker(self) -> Iterator["Redis"]:
        require_extra()
        import redis

        example = "redis://:PASSWORD@HOST:6379/0"
        url = _url(self.broker_env, example)
        try:
            client = redis.Redis.from_url(url, socket_connect_timeout=CONNECT_TIMEOUT_S, socket_timeout=60)
        except ValueError:
            raise InputError(f"{self.broker_env} must hold a URL such as {example}, for Valkey too.") from None
        try:
            with client:
                yield client
        except redis.RedisError as error:
            password = client.get_connection_kwargs().get("password")
            raise _unreachable("Redis or Valkey", self.broker_env, error, password) from None

    def queued(self) -> int:
        """How many runs wait for a worker."""
        with self.broker() as client:
            return int(client.llen(self.queue))

    def _history_address(self) -> str:
        scheme, _, address = _url(self.history_env, "postgresql://USER:PASSWORD@HOST/DATABASE").partition("://")
        if scheme not in ("postgres", "postgresql", "postgresql+psycopg2"):
            raise self._not_postgres()
        return address

    def _not_postgres(self) -> InputError:
        return InputError(f"{self.history_env} must hold a URL such as postgresql://USER:PASSWORD@HOST/DATABASE.")


def set_up(study: Study, broker_env: str, history_env: str | None) -> Cluster:
    """Writes nothing unless both servers answer. Entries that are not the cluster's are kept."""
    history_env = history_env or _call_log_env(study)
    for option, name in (("--broker-env", broker_env), ("--history-env", history_env)):
        if not re.fullmatch(r"[A-Za-z_]\w*", name):
            raise InputError(f"{option} takes the name of a variable, not its value. Put the URL in that variable.")
    folder = study.folder
    # A queue of its own, so that studies can share a broker.
    cluster = Cluster(broker_env, history_env, f"mh-{digest([study.name, str(folder.root)])[:12]}")
    _check(study, cluster)
    broker = {"broker": {"env": broker_env}, "backend": {"env": broker_env}, "default_queue": cluster.queue}
    settings = read_settings(folder) | {
        "telemetry": {"enabled": False},
        "nux": {"enabled": False},
        "storage": {"postgres": {"postgres_url": {"env": history_env}}},
        "run_launcher": {**LAUNCHER, "config": broker},
        "concurrency": {"runs": {"max_concurrent_runs": UI_RUNS}},
        # Only a run whose worker was lost is tagged for retries.
        "run_retries": {"enabled": True, "max_retries": 0},
        **NO_CAPTURE,
    }
    note = "# Written by `mh cluster setup`. Delete this file to go back to one machine.\n"
    write_text(folder.dagster_settings, note + yaml.safe_dump(settings, sort_keys=False))
    return cluster


def find_cluster(folder: Folder) -> Cluster | None:
    match read_settings(folder):
        case {
            "storage": {"postgres": {"postgres_url": {"env": str(history)}}},
            "run_launcher": {
                "class": "CeleryRunLauncher",
                "config": {"broker": {"env": str(broker)}, "default_queue": str(queue)},
            },
        }:
            return Cluster(broker, history, queue)
    return None


def require_cluster(study: Study) -> Cluster:
    require_extra()
    if (cluster := find_cluster(study.folder)) is None:
        raise InputError(f"{study.folder.root} is not set up for workers. Run `mh cluster setup` first.")
    _check(study, cluster)
    return cluster


def require_extra() -> None:
    if not all(map(find_spec, EXTRA)):
        raise InputError("A study on several machines needs the `cluster` extra: install mh-pipeline[cluster].")


def _check(study: Study, cluster: Cluster) -> None:
    if "[" in str(root := study.folder.root):
        raise InputError(f"{root}: Dagster's daemon finds no settings in a path with a bracket. Rename the folder.")
    _call_log_env(study)
    cluster.queued()
    cluster.environment()


def _call_log_env(study: Study) -> str:
    if study.spec.call_log_env is None:
        raise InputError(
            "study.yaml: workers cannot share calls.sqlite. Add `call_log_env: MH_CALL_LOG`, set that variable to a "
            "PostgreSQL URL, and run `mh log move` if the study has made calls."
        )
    return study.spec.call_log_env


def read_settings(folder: Folder) -> dict[str, Any]:
    path = folder.dagster_settings
    try:
        return dict(yaml.safe_load(path.read_bytes()) or {}) if path.exists() else {}
    except (yaml.YAMLError, TypeError, ValueError):
        raise InputError(
            f"{path} is not a YAML mapping. Correct it, or delete it to start from the defaults."
        ) from None


def _url(variable: str, example: str) -> str:
    if not (url := secret(variable)):
        raise InputError(f"The study's cluster needs {variable}, which is not set. Set it to a URL such as {example}.")
    return url


def _unreachable(server: str, variable: str, error: Exception, password: str | None) -> MhError:
    why = " ".join(str(error).split()).rstrip(".")
    why = why.replace(password, "[password]") if password else why
    return MhError(f"Cannot use the {server} server in ${variable}: {why}. Check the URL, and that the server is up.")
