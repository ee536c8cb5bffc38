"""Call logs as the first release wrote them."""

import sqlite3
from contextlib import closing


def as_first_release(study, *changes):
    """Takes the study's log back to version 1. Each change is an SQL statement, or one with its values."""
    with closing(sqlite3.connect(study.folder.call_log, isolation_level=None)) as log:
        first = ("parts", "calls", "waves", "leases", "batches", "pauses")
        for (table,) in log.execute("select name from sqlite_master where type = 'table'").fetchall():
            if table not in first:
                log.execute(f"drop table {table}")
        log.execute("alter table calls drop column raw")
        log.execute("pragma user_version = 1")
        for change in changes:
            log.execute(*([change] if isinstance(change, str) else change))
