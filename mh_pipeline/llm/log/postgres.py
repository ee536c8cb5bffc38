"""The call log in PostgreSQL, shared by many machines."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import psycopg2

from ...errors import InputError, MhError
from .database import Row

WRITE_LOCK = 0x6D685F6C6F67  # "mh_log"
# The server then notices within half a minute that a worker's machine is gone, and frees its locks.
SETTINGS = "set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3"


class Postgres:
    id_type = "bigint primary key"

    def __init__(self, url: str, variable: str) -> None:
        self.name = f"the PostgreSQL database in ${variable}"
        self._turn = threading.RLock()
        self._held: set[str] = set()
        url = url.replace("postgresql+psycopg2://", "postgresql://", 1)
        try:
            self._password = psycopg2.extensions.parse_dsn(url).get("password")
        except psycopg2.Error:
            # The driver's own message would quote the password.
            raise InputError(f"{variable} must hold a URL such as postgresql://USER:PASSWORD@HOST/DATABASE.") from None
        try:
            self._connection = psycopg2.connect(url, connect_timeout=10, client_encoding="utf8", keepalives_idle=10)
        except psycopg2.Error as error:
            raise self._explain(error) from None
        self._connection.autocommit = True
        self.run(SETTINGS)

    def run(self, sql: str, values: Sequence[object] = ()) -> list[Row]:
        try:
            with self._turn, self._connection.cursor() as cursor:
                cursor.execute(sql.replace("?", "%s"), values)
                return cursor.fetchall() if cursor.description else []
        except psycopg2.Error as error:
            raise self._explain(error) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._turn:
            try:
                self.run(f"begin; select pg_advisory_xact_lock({WRITE_LOCK})")
                yield
                self.run("commit")
            except BaseException:
                with suppress(MhError):
                    self.run("rollback")
                raise

    def version(self) -> int:
        if not self.run("select 1 from pg_tables where schemaname = current_schema() and tablename = 'log_version'"):
            return 0
        return int(self.run("select version from log_version")[0][0])

    def set_version(self, version: int) -> None:
        self.run("create table if not exists log_version (version integer not null); delete from log_version")
        self.run("insert into log_version values (?)", (version,))

    def check(self) -> None:
        """The server looks after its own files."""

    def compact(self) -> None:
        # The planner's statistics hold samples of the text too.
        self.run("vacuum (full, analyze) calls, parts, leases, waves")

    def hold(self) -> str:
        holder = f"{secrets.randbits(63):016x}"
        self.run("select pg_advisory_lock(?)", (int(holder, 16),))
        self._held.add(holder)
        return holder

    def drop(self, holder: str) -> None:
        self._held.discard(holder)
        self.run("select pg_advisory_unlock(?)", (int(holder, 16),))

    def alive(self, holder: str) -> bool:
        # A name from a SQLite log may use all 64 bits.
        number = int(holder, 16) % 2**63
        return holder in self._held or not self.run("select pg_try_advisory_xact_lock(?)", (number,))[0][0]

    def close(self) -> None:
        self._connection.close()

    def _explain(self, error: psycopg2.Error) -> MhError:
        why = " ".join(str(error).split())
        why = why.replace(self._password, "[password]") if self._password else why
        return MhError(
            f"Cannot use the call log, {self.name}: {why}. Check that the server is up and has disk space, "
            "then run again. Logged calls are kept."
        )
