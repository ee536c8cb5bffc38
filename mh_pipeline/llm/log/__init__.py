"""The call log: the one record of what was paid for."""

from pathlib import Path

from ...errors import InputError
from ...study.model import Study
from ..cost import model_refs
from ..keys import secret
from .calls import CallLog, LoggedCall, Wave
from .database import Database
from .sqlite import Sqlite

__all__ = ["CallLog", "LoggedCall", "Wave", "open_file", "open_log", "open_postgres"]


def open_log(study: Study, *, create: bool = True) -> CallLog:
    """The study's log. With `create=False`, a missing file is an empty log, and stays missing."""
    prices = {(ref.endpoint, ref.model): ref.price for _, ref in model_refs(study, retired=True) if ref.price}
    path, endpoints = study.folder.call_log, study.spec.endpoints
    if study.spec.call_log_env is None:
        return CallLog(Sqlite(path if create or path.exists() else None), prices, endpoints)
    log = CallLog(_postgres(study.spec.call_log_env), prices, endpoints)
    try:
        _refuse_to_leave_behind(path, log)
    except BaseException:
        log.close()
        raise
    return log


def open_file(path: Path) -> CallLog:
    return CallLog(Sqlite(path))


def open_postgres(variable: str) -> CallLog:
    return CallLog(_postgres(variable))


def _postgres(variable: str) -> Database:
    if not (url := secret(variable)):
        raise InputError(f"study.yaml: call_log_env names {variable}, which is not set. Set it to a PostgreSQL URL.")
    try:
        from .postgres import Postgres
    except ImportError:
        raise InputError("A call log in PostgreSQL needs the `cluster` extra: install mh-pipeline[cluster].") from None
    return Postgres(url, variable)


def _refuse_to_leave_behind(path: Path, log: CallLog) -> None:
    if not path.exists():
        return
    with open_file(path) as old:
        last = old.db.run("select call_key from calls order by id desc limit 1")
        batches = old.db.run("select name from batches order by created desc limit 1")
    if (last and log.reply(last[0][0]) is None) or (
        batches and not log.db.run("select 1 from batches where name = ?", batches[0])
    ):
        raise InputError(
            f"{path} holds calls that {log.db.name} lacks, and they would be paid for again. Run `mh log move` first."
        )
