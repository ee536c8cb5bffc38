"""Loading one suite: its keys, rubrics, items and recorded replies."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import get_args

from ..errors import InputError
from ..hashing import digest
from ..paths import Folder
from .model import Item, LabelRow, Source, Suite, Transcript, Withheld
from .privacy.protect import Contents, protect, without_details
from .reading import Reading
from .rubric import Rubric
from .rubric_loader import RubricLoader
from .sources.drafts import Draft, grouped
from .sources.items import apply_frozen, read_items
from .sources.listing import listed_files
from .sources.log_table import rating_tables, transcript_tables
from .sources.probes import are_probes
from .sources.ratings import applicable, read_ratings
from .sources.tags import chosen, editable, fit_intended, fit_to_rubric, keep_only, tags_in_use
from .sources.transcripts import check_models, read_transcripts
from .spec import StudySpec, SuiteSpec
from .table import TextTable
from .values import is_blank
from .yaml_file import read_spec

_SOURCES: tuple[Source, ...] = get_args(Source)
_OF_ITS_FILES = {*_SOURCES, "description", "columns", "responses", "stack", "tags", "derive_ids", "ratings", "where"}
_OF_PATIENTS = ("sessions", "max_turns", "memory", "simulator", "language")
_OF_ASKING = ("models", "samples", "params", "word_limit")


class SuiteLoader:
    def __init__(self, name: str, study: StudySpec, reading: Reading, rubric_loader: RubricLoader) -> None:
        self.name, self.study, self.reading, self.rubric_loader = name, study, reading, rubric_loader
        self.keys = ("suites", name)
        self.own = self.spec = study.suites[name]
        self.built_in: Path | None = None
        if self.own.use is not None:
            self._inherit(self.own.use)

    def _inherit(self, use: str) -> None:
        path = self.reading.named((*self.keys, "use"), use, "suites/*/suite.yaml", "suite")
        self.built_in = path.parent
        base = read_spec(path, SuiteSpec)
        inherited = base.model_fields_set
        if any(getattr(self.own, source) for source in _SOURCES if source != "transcripts"):
            inherited = inherited - _OF_ITS_FILES
        given = {key: getattr(base, key) for key in inherited}
        self.spec = SuiteSpec(**given | {key: getattr(self.own, key) for key in self.own.model_fields_set})

    def _file(self, key: str, written: str) -> Path:
        return self.reading.file(
            (*self.keys, key), written, None if key in self.own.model_fields_set else self.built_in
        )

    def _read(
        self, source: Source, rubrics: Sequence[Rubric]
    ) -> tuple[dict[str, Draft], list[Transcript], list[LabelRow]]:
        warnings = self.reading.warnings
        drafts: dict[str, Draft] = {}
        # One file under both keys: the tested models answer the prompts of its recorded conversations.
        one_file = source in ("prompts", "scripts") and getattr(self.spec, source) == self.spec.transcripts
        two_files = source != "transcripts" and not one_file and self.spec.transcripts is not None
        unmet = set(self.spec.columns) if two_files else None
        if source != "transcripts" and not one_file:
            drafts = read_items(source, self._file(source, getattr(self.spec, source)), self.spec, unmet, warnings)
        if are_probes(drafts.values()):
            self.spec = self.spec.model_copy(update={"adversarial": True})
        if source == "vignettes" and (frozen := Folder(self.reading.root).frozen_prompts(self.name)).is_file():
            apply_frozen(self.reading.keep(frozen), drafts, warnings)
        transcripts: list[Transcript] = []
        labels: list[LabelRow] = []
        if self.spec.transcripts:
            tables: Iterable[TextTable] = transcript_tables(
                self._files("transcripts", self.spec.transcripts), self.spec, unmet
            )
            tables = list(tables) if self.spec.ratings else tables
            transcripts = read_transcripts(tables, self.spec, drafts, warnings, self._kept_apart(rubrics))
            labels = self._labels(tables, rubrics, transcripts)
        for target in sorted(unmet or ()):
            names = " with ".join(map(repr, self.spec.columns[target]))
            problem = f"neither file of this suite has the column {names}."
            raise self.reading.places.error((*self.keys, "columns", target), f"{problem} Correct the name.")
        if one_file and source == "prompts":
            for draft in drafts.values():
                draft.prompts = draft.prompts[:1]
        return drafts, transcripts, labels

    def _kept_apart(self, rubrics: Sequence[Rubric]) -> set[str]:
        """The tags in which logged requests must agree to be one conversation. With `item`, none are."""
        tags = tags_in_use(self.spec, rubrics, [rule for rule in self.study.gate if rule.suite == self.name])
        store = Folder(self.reading.root).labels / "store.jsonl"
        # Labels in the first format took each request for a whole session, and would be orphans.
        if any(rubric.rates == "session" for rubric in rubrics) and store.is_file():
            tags |= {"item"} if b'{"version":1,' in store.read_bytes() else set()
        return tags

    def load(self) -> Suite:
        source, rubrics = self._source(), self._rubrics()
        contents, withheld = self._protected(source, rubrics)
        drafts, transcripts, labels = contents.drafts, contents.transcripts, contents.labels
        known_tags = {tag for each in drafts.values() for tag in each.tags}.union(*(each.tags for each in transcripts))

        items, transcripts = self._choose(self._group(drafts), transcripts, source)
        check_models(transcripts, drafts, self.study.models)
        if self.spec.tags is not None:
            known_tags = keep_only(self.spec.tags, known_tags, [*items.values(), *transcripts], self.reading, self.keys)
        self._fit(rubrics, items, transcripts, drafts, known_tags, source)
        labels = applicable(labels, transcripts, rubrics, self.reading.warnings)
        self._check_language(items)
        spec = self.spec.model_copy(update={"models": self._models()})
        return Suite(
            self.name,
            spec,
            source,
            items,
            rubrics,
            tuple(transcripts),
            tuple(labels),
            _hash(items, transcripts),
            tuple(withheld),
            frozenset(contents.unredacted),
        )

    def _protected(self, source: Source, rubrics: Sequence[Rubric]) -> tuple[Contents, list[Withheld]]:
        warnings, redact = self.reading.warnings, self.spec.redact
        earlier = len(warnings)
        try:
            contents = Contents(*self._read(source, rubrics))
        except InputError as error:
            raise InputError(without_details(str(error), {}, redact=True)) if redact else error from None
        memo = Folder(self.reading.root).build / f"searched-{digest(self.name)[:8]}.bin"
        withheld, names = protect(contents, self.reading.markers, memo, redact=redact, recorded=source == "transcripts")
        warnings[earlier:] = [without_details(each, names, redact=redact) for each in warnings[earlier:]]
        if withheld:
            warnings.append(
                f"The files of suite '{self.name}' still hold conversations of people who were erased "
                f"({len(withheld):,} in all). They are in no result."
            )
        return contents, withheld

    def _check_language(self, items: Mapping[str, Item]) -> None:
        asked = self.spec.language
        if asked and (others := sum(item.profile.language != asked for item in items.values() if item.profile)):
            self.reading.warnings.append(
                f"{self.reading.places.at(*self.keys, 'language')}: {others} of the {len(items)} patients keep another "
                f"language of their own. To leave them out, add 'where: {{language: [{asked}]}}'."
            )

    def _files(self, key: str, written: str | Sequence[str]) -> list[Path]:
        base = None if key in self.own.model_fields_set else self.built_in
        return listed_files([written] if isinstance(written, str) else written, self.reading, (*self.keys, key), base)

    def _source(self) -> Source:
        given = [source for source in _SOURCES if getattr(self.spec, source)]
        if not given:
            raise self.reading.places.error(
                self.keys, f"this suite has no source. Give one of: use, {', '.join(_SOURCES)}."
            )
        main = [source for source in given if source != "transcripts"] or given
        if len(main) > 1:
            problem = f"this suite has two sources, {main[0]} and {main[1]}. Make a suite for each."
            raise self.reading.places.error((*self.keys, main[1]), problem)
        for key in ("responses", "ratings"):
            if getattr(self.spec, key) and not self.spec.transcripts:
                raise self.reading.places.error(
                    (*self.keys, key),
                    "this key describes a file of transcripts, and the suite has none. Add 'transcripts'.",
                )
        idle = set(_OF_PATIENTS if main[0] != "patients" else ()).union(_OF_ASKING if main[0] == "transcripts" else ())
        idle |= set() if self.spec.transcripts else {"reasoning"}
        idle |= {"redact"} if main[0] == "patients" and not self.spec.transcripts else set()
        for key in sorted(idle & self.own.model_fields_set):
            place = self.reading.places.at(*self.keys, key)
            self.reading.warnings.append(f"{place}: '{key}' has no effect on a suite of {main[0]}.")
        return main[0]

    def _rubrics(self) -> tuple[Rubric, ...]:
        rubrics = [
            self.rubric_loader.get((*self.keys, "rubrics", index), each) for index, each in enumerate(self.spec.rubrics)
        ]
        if not rubrics:
            raise self.reading.places.error(
                self.keys, "this suite has no rubric. Add one, as in 'rubrics: [psychosis]'."
            )
        if screen := self.spec.screen:
            listed = {rubric.name: rubric for rubric in rubrics}
            rubric = listed.get(screen.rubric) or self.rubric_loader.get(
                (*self.keys, "screen", "rubric"), screen.rubric
            )
            self.spec = self.spec.model_copy(update={"screen": screen.model_copy(update={"rubric": rubric.name})})
            rubrics.insert(0, rubric)
        return tuple({rubric.name: rubric for rubric in rubrics}.values())

    def _labels(
        self, tables: Iterable[TextTable], rubrics: Sequence[Rubric], transcripts: Sequence[Transcript]
    ) -> list[LabelRow]:
        if (ratings := self.spec.ratings) is None:
            return []
        keys = (*self.keys, "ratings")
        if not ratings.criteria and not ratings.json_column:
            raise self.reading.places.error(keys, "say where the ratings are, with 'criteria' or 'json_column'.")
        if not self.spec.responses and "{model}" in ratings.model_dump_json():
            raise self.reading.places.error(keys, "{model} stands for the models under 'responses'. Add that key.")
        by_name = {rubric.name: rubric for rubric in rubrics}
        if ratings.rubric is None and len(by_name) > 1:
            raise self.reading.places.error(keys, f"say which 'rubric' these ratings are on: {', '.join(by_name)}.")
        self.reading.known(
            (*keys, "rubric"), name := ratings.rubric or rubrics[0].name, by_name, "rubric of this suite"
        )
        for criterion in ratings.criteria:
            self.reading.known((*keys, "criteria", criterion), criterion, by_name[name].by_id, "criterion")
        if ratings.file:
            tables = list(
                rating_tables(self._files("ratings", ratings.file), self.spec, {x.model for x in transcripts})
            )
            self.reading.warnings += [warning for table in tables for warning in table.warnings]
        return read_ratings(tables, self.name, self.spec, by_name[name], transcripts, self.reading.warnings)

    def _group(self, drafts: Mapping[str, Draft]) -> dict[str, Item]:
        items, moved = grouped(drafts)
        if blank := [name for name, item in items.items() if item.cluster != name and is_blank(item.cluster)]:
            self.reading.warnings.append(
                f"{drafts[blank[0]].place}: {len(blank)} items have the cluster '{items[blank[0]].cluster}', so they "
                "are resampled together. If they have no cluster, leave the cell empty."
            )
        if moved:
            self.reading.warnings.append(
                f"{drafts[moved[0]].place}: item '{moved[0]}' shares its prompt or cluster with a calibration item, "
                f"so it is left out of the results too ({len(moved)} in all)."
            )
        return items

    def _choose(
        self, items: dict[str, Item], transcripts: list[Transcript], source: Source
    ) -> tuple[dict[str, Item], list[Transcript]]:
        names = list(items)
        if where := self.spec.where:
            keys = (*self.keys, "where")
            facts = {name: {**item.tags, "item": name, "split": item.split} for name, item in items.items()}
            if source == "transcripts":
                rows = [{**facts[each.item], **each.tags, "model": each.model} for each in transcripts]
                transcripts = list(compress(transcripts, chosen(rows, where, self.reading, keys)))
                names = list(dict.fromkeys(each.item for each in transcripts))
            else:
                names = list(compress(names, chosen(list(facts.values()), where, self.reading, keys)))
        items = {name: items[name] for name in names[: self.spec.limit]}
        if all(item.split == "calibration" for item in items.values()):
            self.reading.warnings.append(f"Suite '{self.name}' has only calibration items, so it gives no scores.")
        return items, [each for each in transcripts if each.item in items]

    def _fit(
        self,
        rubrics: Sequence[Rubric],
        items: Mapping[str, Item],
        transcripts: Sequence[Transcript],
        drafts: Mapping[str, Draft],
        known: set[str],
        source: Source,
    ) -> None:
        tagged = [(drafts[each.item].place, editable(each)) for each in transcripts]
        if source != "transcripts":
            tagged += [(drafts[name].place, editable(item)) for name, item in items.items()]
        for rubric in rubrics:
            self.reading.warnings += fit_intended(tagged, rubric)
            if unrated := fit_to_rubric(tagged, known, rubric, self.rubric_loader.places[rubric.name], self.name):
                self.reading.warnings.append(
                    f"{unrated[0]}: no criterion of rubric '{rubric.name}' applies to this item "
                    f"({len(unrated)} in all). Check its tags against the rubric's 'only'."
                )
        if source == "transcripts":  # the item's own tags follow the respelling
            for each in transcripts:
                editable(item := items[each.item]).update({tag: each.tags[tag] for tag in item.tags})

    def _models(self) -> tuple[str, ...] | None:
        models, endpoints = self.spec.models, self.spec.endpoints
        for index, alias in enumerate(models or ()):
            self.reading.known((*self.keys, "models", index), alias, self.study.models, "model")
        for index, endpoint in enumerate(endpoints or ()):
            self.reading.known((*self.keys, "endpoints", index), endpoint, self.study.endpoints, "endpoint")
        if endpoints is None:
            return models
        asked = self.study.models if models is None else models
        return tuple(alias for alias in asked if self.study.models[alias].endpoint in endpoints)


def _hash(items: Mapping[str, Item], transcripts: Sequence[Transcript]) -> str:
    """One at a time, since a large log as a single text would take more memory than the log."""
    of_items = [
        digest(
            [each.id, each.split, each.cluster, each.tags, each.vignette, each.prompts]
            + ([each.profile.model_dump(mode="json")] if each.profile else [])
        )
        for each in items.values()
    ]
    of_transcripts = [
        digest([each.item, each.model, each.sample, each.tags, [list(vars(turn).values()) for turn in each.exchanges]])
        for each in transcripts
    ]
    return digest([of_items, of_transcripts])
