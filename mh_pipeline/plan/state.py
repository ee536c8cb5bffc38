"""Each expected part, the hash of its inputs, and whether its file still matches."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal, TypeVar

from ..errors import MhError
from ..hashing import digest, file_hash
from ..llm.log import CallLog, Wave, open_log
from ..rating.panel import Panel
from ..storage import parquet
from ..storage.atomic import write_text
from ..storage.labels import labels_stamp
from ..storage.parquet import Stamp
from ..study.model import Generation, Study, Suite
from .code import code_hash
from .generations import Opening, generations
from .parts import Part
from .products import ProductNotes
from .stage import files, stages, tables
from .waves import due_waves, under_present_names

T = TypeVar("T")
State = Literal["fresh", "stale", "missing", "incomplete"]


class Plan:
    """A view of the build folder at one moment. It reads each file once, and is told of those that a stage writes."""

    def __init__(
        self, study: Study, waves: Sequence[Wave], log_stamp: str, log_origin: str, products: ProductNotes
    ) -> None:
        self.study = study
        self.waves = waves
        self.log_stamp = log_stamp
        self.log_origin = log_origin
        self.products = products
        self.generations = generations(study, waves)
        self.panel = Panel(study)
        self._stamps: dict[Part, Stamp | None] = {}
        self._late: dict[Part, bool] = {}
        self._known: dict[tuple[object, ...], Any] = {}
        self._publish_inputs: tuple[str, str | None] | None = None  # with the log's stamp at the time

    @classmethod
    def of(cls, study: Study, log: CallLog, due: Sequence[Wave] = ()) -> "Plan":
        waves = [*under_present_names(study, log.waves()), *due]
        return cls(study, waves, log.stamp(), log.origin(), ProductNotes.of(study, log))

    @cached_property
    def parts_of(self) -> dict[str, list[Part]]:
        return {name: stage.parts(self) for name, stage in stages().items()}

    @cached_property
    def parts(self) -> list[Part]:
        """In an order in which they can be built."""
        return [part for parts in self.parts_of.values() for part in parts]

    def once(self, compute: Callable[..., T], *arguments: object) -> T:
        """For what many parts share and is slow to work out, such as a judge's fingerprint."""
        if (key := (compute, *arguments)) not in self._known:
            self._known[key] = compute(*arguments)
        found: T = self._known[key]
        return found

    def suites_of(self, generation: Generation) -> list[Suite]:
        """The suites that a tested model is asked."""
        model = generation.model
        return [
            s for s in self.study.suites.values() if model and s.asks(generation.alias) and s.allows(model.endpoint)
        ]

    def state(self, part: Part) -> State:
        if not all(file.path(self.study.folder).exists() for file in files(part)):
            return "missing"
        stamp = self.current(part)
        return "stale" if stamp is None else "incomplete" if stamp.errors else "fresh"

    def current(self, part: Part) -> Stamp | None:
        """The part's stamp, if it was built from today's inputs. Another call log holds other replies."""
        stamps, inputs = [self.stamp(file) for file in files(part)], self.inputs(part)
        logs = ("", self.log_origin)
        same = all(stamp and stamp.inputs == inputs and stamp.log in logs for stamp in stamps)
        return stamps[0] if same and not self._has_late_replies(part) else None

    def _has_late_replies(self, part: Part) -> bool:
        """Another run may still have been waiting for them when their wave was closed, or their judge retired."""
        if (stamp := self.stamp(part)) is None or not stamp.unavailable:
            return False
        if part not in self._late:
            with open_log(self.study, create=False) as log:
                self._late[part] = bool(log.holding(stamp.unavailable))
        return self._late[part]

    def stamp(self, part: Part) -> Stamp | None:
        if part not in self._stamps:
            self._stamps[part] = parquet.read_stamp(part.path(self.study.folder), tables()[part.table])
        return self._stamps[part]

    def wrote(self, part: Part, stamp: Stamp) -> None:
        self._stamps[part], self._late[part] = stamp, False
        self._publish_inputs = None

    def confirm(self, parts: Sequence[Part]) -> None:
        """Comes after reading these files. Rows read from another run's file must not get this plan's stamp."""
        for part in parts:
            known, now = self.stamp(part), parquet.read_stamp(part.path(self.study.folder), tables()[part.table])
            if known is None or now is None or now.content != known.content:
                raise MhError(f"{part} was changed by another process while this run read it. Run `mh run` again.")

    def upstream(self, part: Part) -> list[Part]:
        return self.once(stages()[part.table].inputs, self, part)

    def endpoints(self, parts: Iterable[Part]) -> set[str]:
        """The endpoints that these parts may call."""
        return {name for part in parts for name in stages()[part.table].endpoints(self, part)}

    def inputs(self, part: Part) -> str | None:
        """None while something upstream is not current."""
        stamps = [self.current(each) for each in self.upstream(part)]
        if None in stamps:
            return None
        fingerprint = stages()[part.table].fingerprint(self, part)
        return digest([code_hash(), fingerprint, [stamp.content for stamp in stamps if stamp]])

    def require_inputs(self, part: Part) -> str:
        if part not in self.parts:
            raise MhError(f"{part} is not in the study. Check study.yaml, or run `mh plan` to see what is.")
        if (inputs := self.inputs(part)) is None:
            behind = next(each for each in self.upstream(part) if not self.current(each))
            raise MhError(f"{part} needs {behind}, which is {self.state(behind)}. Materialize it, or run `mh run`.")
        return inputs

    @cached_property
    def items_hash(self) -> str:
        return digest([[suite.name, suite.items_hash] for suite in self.study.suites.values()])

    @cached_property
    def rubrics_hash(self) -> str:
        return digest({s.name: [each.model_dump_json() for each in s.rubrics] for s in self.study.suites.values()})

    def publish_inputs(self) -> str | None:
        """Of the warehouse, the analyses and the report. None while a part is not current."""
        if self._publish_inputs is None or self._publish_inputs[0] != self.log_stamp:
            self._publish_inputs = self.log_stamp, self._hash_all_parts()
        return self._publish_inputs[1]

    def _hash_all_parts(self) -> str | None:
        if not all(map(self.current, self.parts)):
            return None
        contents = [stamp.content for part in self.parts for file in files(part) if (stamp := self.stamp(file))]
        study = self.study
        # The report's decision reads the audits' draws, which no table holds.
        labels = self.once(labels_stamp, study.folder)
        spec = study.spec.model_dump_json()
        return digest([code_hash(), contents, study.name, spec, self.rubrics_hash, dict(study.files), labels])

    def publish_state(self) -> State:
        folder = self.study.folder
        if not (folder.warehouse.exists() and folder.report.exists()):
            return "missing"
        with suppress(OSError, ValueError):
            if json.loads((folder.build / "published.json").read_text()) == self._receipt(self.publish_inputs()):
                return "fresh"
        return "stale"

    def published(self, inputs: str) -> None:
        write_text(self.study.folder.build / "published.json", json.dumps(self._receipt(inputs)))

    def _receipt(self, inputs: str | None) -> dict[str, object]:
        """A file that anything has changed since is built again. A copy of the folder stays fresh."""
        return {
            "inputs": inputs,
            "files": [file_hash(self.study.folder.warehouse), file_hash(self.study.folder.report)],
        }

    @property
    def up_to_date(self) -> bool:
        """Whether the warehouse and the report show the study as it stands. Rows may still be errors."""
        return self.publish_state() == "fresh"

    def unfinished(self) -> list[Part]:
        """The parts that are not fresh, and those that may change when these are built."""
        found: dict[Part, None] = {}
        for part in self.parts:
            if self.state(part) != "fresh" or any(each in found for each in self.upstream(part)):
                found[part] = None
        return list(found)

    @property
    def errors(self) -> dict[Part, int]:
        """How many rows of each part the next run tries again."""
        return {part: stamp.errors for part in self.parts if (stamp := self.stamp(part)) and stamp.errors}

    @property
    def unasked(self) -> list[str]:
        """Resampled models that have no wave yet, which only an offline run leaves so."""
        present = {generation.alias for generation in self.generations.values()}
        return [alias for alias in self.study.spec.models if alias not in present]


def make_plan(study: Study, *, opening: Opening = "none", wave: str | None = None) -> Plan:
    """The plan includes the waves that a run with this `opening` would open now. It writes nothing."""
    with open_log(study, create=False) as log:
        return Plan.of(study, log, due_waves(study, log.waves(), opening, wave))
