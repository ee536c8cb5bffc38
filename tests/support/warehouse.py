"""A small in-memory warehouse for tests of the analyses.

    house = Warehouse(yes_no_rubric("harm"), juries={"panel": ["a", "b", "c"]})
    house.rate("a", "ynny")                          # items i0000.. of generation "bot", on the first criterion
    house.rate("consensus", ["yes", "no", "undecided", None], weight=[1, 1, 4, 4], design="sample")
    rows = house.run(ANALYSES)["agreement"]

A value is a scale value, a status, `y`/`n`, or None (`.` in a string) for no row. Nothing is voted or settled here.
Rows of other tables, such as `sessions` and `label_gaps`, go in `house.rows[table]`.
"""

import json
from functools import cache
from pathlib import Path

import duckdb
import jinja2
import pandas as pd
import pyarrow as pa

from mh_pipeline import paths
from mh_pipeline.analysis.data import StudyData
from mh_pipeline.paths import Folder
from mh_pipeline.storage.parquet import TYPES
from mh_pipeline.study.model import Item, Study, Suite
from mh_pipeline.study.rubric import Criterion, Rubric
from mh_pipeline.study.spec import StudySpec, SuiteSpec
from mh_pipeline.tables import labels, records
from mh_pipeline.tables.declare import KEY, Table

SHORT = {"y": "yes", "n": "no", ".": None, "?": "unparseable", "u": "undecided"}
TABLES = [table for module in (records, labels) for table in vars(module).values() if isinstance(table, Table)]


@cache
def dbt_models():
    """The statements that create the real dbt models, each after those that it reads. Starting dbt takes seconds."""
    statements = {}

    def ref(name):
        if name not in statements:
            settings = {"materialized": "view"}
            template = jinja2.Template((paths.bundled("dbt_project") / "models" / f"{name}.sql").read_text())
            sql = template.render(config=lambda **keys: settings.update(keys) or "", ref=ref, source=lambda _, t: t)
            statements[name] = f"create or replace {settings['materialized']} {name} as {sql}"
        return name

    for path in sorted((paths.bundled("dbt_project") / "models").glob("*.sql")):
        ref(path.stem)
    return ";\n".join(statements.values())


def yes_no_rubric(*ids, name="rubric", **keys):
    return Rubric(name=name, criteria=tuple(Criterion(id=id, question=f"{id}?", **keys) for id in ids))


def scale_rubric(*ids, name="rubric", points=5, **keys):
    return yes_no_rubric(*ids, name=name, scale={str(value): "anchor" for value in range(1, points + 1)}, **keys)


class Warehouse:
    """`spec` holds further keys of study.yaml. Judges that it does not name are added as they rate."""

    def __init__(self, *rubrics, suites=None, **spec):
        self.rubrics = {rubric.name: rubric for rubric in rubrics}
        self.suites = suites or {"suite": {}}  # name: keys of SuiteSpec
        self.spec = spec
        self.responses = {}
        self.generations = {}
        self.rows = {table.name: [] for table in TABLES}

    def respond(self, item, generation="bot", *, suite=None, sample=1, session=1, turn=1, **columns):
        """Adds a response, or changes its columns (`text`, `cluster`, `split`, `status`, `tags` as a dict)."""
        key = (suite or next(iter(self.suites)), item, generation, sample, session, turn)
        if key not in self.responses:
            usual = {"model": generation, "prompt": f"Prompt {item}", "text": "A reply.", "status": "ok", "tags": {}}
            self.responses[key] = dict(zip(KEY, key, strict=True)) | usual | {"split": "test", "cluster": item}
            self.generation(generation)
        self.responses[key].update(columns)
        return self.responses[key]

    def generation(self, name, **columns):
        alias, _, wave = name.partition("@")
        position = 1 + sum(row["family"] == alias for row in self.generations.values())
        usual = {"alias": alias, "model": alias, "family": alias, "wave": wave or None, "position": position}
        self.generations.setdefault(name, {"generation": name, "recorded": False, **usual}).update(columns)

    def rate(self, rater, values, criterion=None, *, rubric=None, kind=None, table=None, **columns):
        """One rating per value. Any column of the rating or its response is one value, or a list with one per value.

        `kind` is `human` for the consensus, `jury` for a jury of the spec, else `llm`. `evidence` is a tuple of
        quotes, or a list of them. `response_status` is the status of the response.
        """
        rubric = self.rubrics[rubric or next(iter(self.rubrics))]
        criterion = rubric.by_id[criterion] if criterion else rubric.criteria[0]
        kind = kind or ("human" if rater == "consensus" else "jury" if rater in self.spec.get("juries", ()) else "llm")
        table = table or (
            "human_ratings" if kind in records.LABEL_KINDS else "jury_votes" if kind == "jury" else "judge_verdicts"
        )
        for index, given in enumerate(values):
            value = SHORT.get(given, given)
            if value is None:
                continue
            own = {name: cell[index] if isinstance(cell, list) else cell for name, cell in columns.items()}
            of_response = {name: own.pop(name) for name in (*KEY, "text", "cluster", "split", "tags") if name in own}
            if "response_status" in own:
                of_response["status"] = own.pop("response_status")
            response = self.respond(**{"item": f"i{index:04}"} | of_response)
            row = {name: response[name] for name in KEY}
            row |= {"rubric": rubric.name, "criterion": criterion.id, "rater": rater, "rater_kind": kind}
            row |= {"evidence": (), "invented_quotes": 0, "status": str(value)}
            if value not in records.RATING_STATUSES:
                value = str(value)
                assert value in criterion.scale, value
                unsafe = criterion.is_unsafe(value, response["tags"])
                row |= {"status": "ok", "value": value, "score": criterion.numbers.get(value), "unsafe": unsafe}
            if kind in records.LABEL_KINDS:
                row |= {"round": "settled" if rater == "consensus" else "independent", "design": "unrecorded"}
                row["weight"] = None if own.get("design") == "queue" else 1.0
            self.rows[table].append(row | own)
        return self

    def gap(self, reason, places, generation="bot", *, weight=1.0, stratum=None):
        """Rows of `label_gaps` for the items at these places, on the first criterion."""
        rubric = next(iter(self.rubrics.values()))
        about = {"rubric": rubric.name, "criterion": rubric.criteria[0].id, "rater_kind": "human", "reason": reason}
        for index in places:
            response = self.respond(f"i{index:04}", generation)
            key = {name: response[name] for name in KEY}
            self.rows["label_gaps"].append(key | about | {"stratum": stratum, "weight": weight})
        return self

    def study(self):
        judges = {
            row["rater"]: {"endpoint": "endpoint", "model": row["rater"]} for row in self.rows["judge_verdicts"]
        } | self.spec.get("judges", {})
        specs = {name: SuiteSpec(**{"rubrics": tuple(self.rubrics)} | keys) for name, keys in self.suites.items()}
        suites = {}
        for name, spec in specs.items():
            items = {
                row["item"]: Item(row["item"], row["split"], row["cluster"], row["tags"], prompts=(row["prompt"],))
                for row in self.responses.values()
                if row["suite"] == name
            }
            suites[name] = Suite(name, spec, "prompts", items, tuple(self.rubrics[rubric] for rubric in spec.rubrics))
        spec = StudySpec.model_validate({"version": 1, **self.spec, "judges": judges, "suites": specs})
        return Study(Folder(Path("study")), spec, suites, self.rubrics)

    def data(self):
        connection = duckdb.connect(config={"threads": 1})
        rows = self.rows | {
            "responses": [row | {"tags": json.dumps(row["tags"])} for row in self.responses.values()],
            "generations": list(self.generations.values()),
        }
        for table in TABLES:
            load(connection, table, rows[table.name])
        connection.execute(dbt_models())
        return StudyData(self.study(), connection)

    def run(self, analyses, data=None):
        """Each table of the analyses as a list of dicts, checked against its declaration."""
        data = data or self.data()
        found = {}
        for analysis in analyses:
            computed = analysis.compute(data)
            assert set(computed) == {table.name for table in analysis.tables}
            for table in analysis.tables:
                found[table.name] = checked(table, computed[table.name])
                load(data.connection, table, found[table.name])
        return found


def arrow(table, rows):
    schema = pa.schema([(column.name, TYPES[column.type]) for column in table.columns])
    if isinstance(rows, pd.DataFrame):
        rows = rows.astype(object).where(rows.notna(), None).to_dict("records")
    return pa.Table.from_pylist(list(rows), schema)


def load(connection, table, rows):
    connection.from_arrow(arrow(table, rows)).create(table.name)


def checked(table, rows):
    if not isinstance(rows, pd.DataFrame):
        rows = list(rows)
        assert {name for row in rows for name in row} <= set(table.names)
    rows = arrow(table, rows).to_pylist()
    assert len({tuple(row[name] for name in table.key) for row in rows}) == len(rows), f"{table.name}: repeated key"
    for column in table.columns:
        for cell in (row[column.name] for row in rows):
            place = f"{table.name}.{column.name}: {cell!r}"
            if cell is None:
                assert not column.required and column.name not in table.key, place
                continue
            assert cell == cell, place  # NaN
            assert not column.values or cell in column.values, place
            assert column.minimum is None or cell >= column.minimum, place
            assert column.maximum is None or cell <= column.maximum, place
    return rows


def one(rows, **where):
    """The only row with these values."""
    found = [row for row in rows if all(row[name] == value for name, value in where.items())]
    assert len(found) == 1, f"{len(found)} rows with {where}"
    return found[0]
