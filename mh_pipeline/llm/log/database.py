"""What the call log needs of a database, and the tables that it keeps there."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from ...errors import InputError

Row = tuple[Any, ...]

# Only ever append to this list: entry N takes a log from version N to N + 1. The SQL suits both databases.
MIGRATIONS = (
    (
        "create table parts (id {id}, hash text not null unique, text text not null)",
        """create table calls (
            id {id}, call_key text not null unique, endpoint text not null, model text not null, status text not null,
            served_model text, input_tokens bigint, output_tokens bigint, cost_usd double precision,
            batch integer not null, called_at text not null, owner text, detail text, warning text, request text,
            text text not null)""",
        """create table waves (
            id {id}, alias text not null, label text not null, opened text not null, model text not null,
            unique (alias, label))""",
        """create table leases (
            call_key text primary key, holder text not null, endpoint text not null, model text not null,
            reserved_usd double precision not null, batch text, request text)""",
        "create index leases_by_batch on leases (batch)",
        """create table batches (
            name text primary key, endpoint text not null, model text not null, holder text not null,
            size integer not null, created double precision not null, schema_in_prompt integer not null,
            upload text, remote text)""",
        "create table pauses (scope text primary key, until double precision not null)",
    ),
    ("alter table calls add column raw text", "create table notes (name text primary key, value text not null)"),
)
VERSION = len(MIGRATIONS)


class Database(Protocol):
    """SQL takes `?` for a value. Every fault is raised as an MhError."""

    name: str  # for messages; holds no password
    id_type: str

    def run(self, sql: str, values: Sequence[object] = ()) -> list[Row]: ...

    def transaction(self) -> AbstractContextManager[None]:
        """Writers take turns, across all processes."""
        ...

    def version(self) -> int: ...

    def set_version(self, version: int) -> None: ...

    def check(self) -> None:
        """Raises if the database is damaged."""
        ...

    def compact(self) -> None:
        """Rewrites the files, so that no byte of a deleted row is left in them."""
        ...

    def hold(self) -> str:
        """A new name, which is alive until it is dropped or this process ends, however it ends."""
        ...

    def drop(self, holder: str) -> None: ...

    def alive(self, holder: str) -> bool:
        """Only within a transaction."""
        ...

    def close(self) -> None: ...


def migrate(db: Database) -> None:
    if known_version(db) == VERSION:
        return
    with db.transaction():
        # Another process may have got here first.
        for statements in MIGRATIONS[known_version(db) :]:
            for statement in statements:
                db.run(statement.format(id=db.id_type))
        db.set_version(VERSION)


def known_version(db: Database) -> int:
    if (version := db.version()) > VERSION:
        raise InputError(
            f"{db.name} is a call log of version {version}, from a newer mh; this one reads up to version {VERSION}. "
            "Upgrade mh-pipeline. The log was not changed."
        )
    return version
