"""Copies between logs: from a file to PostgreSQL, and from any log to a file."""

from itertools import islice
from operator import attrgetter
from pathlib import Path

from ...errors import InputError
from ...study.model import Study
from . import open_file, open_postgres
from .calls import FIELDS, INSERT, PAGE, CallLog, Stored


def merge(source: CallLog, target: CallLog) -> int:
    """Adds what the target lacks, and returns how many calls that was. Safe to repeat after an interruption."""
    source.db.check()
    before = _count(target)
    fields = attrgetter(*FIELDS.split(", "))
    rows = (fields(Stored(*row)) for row in source.scan("calls.*"))
    while page := list(islice(rows, PAGE)):
        with target.transaction():
            for key, endpoint, model, owner, stored, *rest in page:
                stored = stored and target.parts.store(source.parts.load(endpoint, model, stored))
                target.db.run(INSERT, (key, endpoint, model, owner, stored, *rest))
    target.note(source.notes(), replace=False)
    with target.transaction():
        for wave in source.db.run("select alias, label, opened, model from waves order by id"):
            next_id = "(select coalesce(max(id), 0) + 1 from waves)"
            target.db.run(f"insert into waves values ({next_id}, ?, ?, ?, ?) on conflict do nothing", wave)
        wordings = (each.setting.wordings or {} for each in source.waves() if each.setting)
        for name in {name for suites in wordings for names in suites.values() for name in names}:
            if text := source.parts.named(name):
                target.parts.keep(text)
        # An open batch, or a dead run's calls, are money that the target must know of too.
        for key, holder, endpoint, model, reserved, batch, stored in source.db.run("select * from leases"):
            if target.reply(key) is None:
                stored = stored and target.parts.store(source.parts.load(endpoint, model, stored))
                lease = (key, holder, endpoint, model, reserved, batch, stored)
                target.db.run("insert into leases values (?, ?, ?, ?, ?, ?, ?) on conflict do nothing", lease)
        for batch in source.db.run("select * from batches"):
            target.db.run("insert into batches values (?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict do nothing", batch)
    return _count(target) - before


def move_to_postgres(study: Study) -> int:
    """Returns how many calls were added. The file is left as it is."""
    path, variable = study.folder.call_log, study.spec.call_log_env
    if variable is None:
        raise InputError(
            "study.yaml does not say where to move the log. Add `call_log_env: MH_CALL_LOG`, "
            "and set that variable to a URL such as postgresql://USER:PASSWORD@HOST/DATABASE."
        )
    if not path.exists():
        raise InputError(f"There is no {path} to move. `mh run` starts a new log in the database.")
    with open_file(path) as source, open_postgres(variable) as target:
        return merge(source, target)


def copy_to_file(log: CallLog, path: Path) -> int:
    """Writes the log as one new SQLite file, which appears whole or not at all. Returns its number of calls."""
    if path.exists():
        raise InputError(f"{path} exists, and a call log is never overwritten. Choose another path.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Make it, or choose another path.")
    unfinished = path.with_name(f".{path.name}.unfinished")
    unfinished.unlink(missing_ok=True)
    try:
        with open_file(unfinished) as target:
            copied = merge(log, target)
            # Such a file opens from a read-only folder too.
            target.db.run("pragma journal_mode = delete")
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    return copied


def _count(log: CallLog) -> int:
    return int(log.db.run("select count(*) from calls")[0][0])
