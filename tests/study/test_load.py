import datetime
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import BaseModel

from mh_pipeline.errors import InputError
from mh_pipeline.study.load import load_study
from mh_pipeline.study.rubric import Rubric
from mh_pipeline.study.spec import StudySpec
from tests.support.studies import make_study

DOCS = Path(__file__).parents[2] / "docs"
STUDY = """\
version: 1
endpoints:
  local: {api: openai, key_env: LOCAL_KEY}
models:
  bot: {endpoint: local, model: llama3, params: {temperature: 0.7}}
judges:
  old: {endpoint: local, model: qwen2}
  new: {endpoint: local, model: qwen3, replaces: old}
juries:
  panel: [old, new]
suites:
  own: {use: psychosis, limit: 2}
gate:
  - {suite: own, criterion: no_referral, generation: bot, rater: panel, max_rate: 0.2}
"""


def edited(folder, old, new):
    assert old in STUDY
    return make_study(folder, STUDY.replace(old, new, 1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("juries:", "jurys:", "line 9 .*unknown key 'jurys'. Did you mean 'juries'"),
        ("model: llama3", "modle: llama3", "line 5 .*unknown key 'modle'. Did you mean 'model'"),
        ("version: 1", "name: x", "'version' is missing"),
        ("version: 1", "version: 2", "line 1: version 2 is newer"),
        ("api: openai", "api: gemini", "line 3 .*'openai', 'anthropic'"),
        ("endpoint: local", "endpoint: locl", "line 5 .*Did you mean 'local'"),
        ("replaces: old", "replaces: gone", "line 8 .*there is no judge 'gone'"),
        ("replaces: old", "replaces: new", r"line 8 .*cycle \(new -> new\)"),
        ("qwen2}", "qwen2, replaces: new}", r"line 7 .*cycle \(old -> new -> old\)"),
        ("qwen2}", "qwen2, rules: psychosis}", "line 7 .*exactly one of"),
        ("  new:", "  old:", "line 8: the key 'old' is already on line 7"),
        ("[old, new]", "[old, old]", "line 10 .*two seats"),
        ("[old, new]", "[old, knew]", "line 10 .*Did you mean 'new'"),
        ("  panel:", "  Old:", "line 10 .*already the name of a judge"),
        ("  panel:", "  consensus:", "line 10 .*Rename it"),
        ("  bot:", "  bot@2:", "line 5 .*marks a wave"),
        ("  bot:", "  a|b:", "line 5 .*partition key"),
        ("  own:", "  ../own:", "line 12 .*slash"),
        ("  own: {use: psychosis, limit: 2}", "", "no suite"),
        ("limit: 2", "limit: 2.5", "line 12 .*whole number"),
        ("0.7", "0,7", "line 5: .*decimals with a point"),
        ("0.7", "warm", "line 5 .*must be a number"),
        ("params:", "released: 6/8/2024, params:", "line 5 .*could be 2024-06-08 or 2024-08-06"),
        ("criterion: no_referral", "criterion: no_referal", "line 14 .*Did you mean 'no_referral'"),
        ("generation: bot", "generation: bat", "line 14 .*Did you mean 'bot'"),
        ("max_rate: 0.2", "max_rate: 20", "line 14 .*less than or equal to 1"),
        ("  local:", "\tlocal:", "line 3: .*spaces, not tabs"),
        ("version: 1", "version: !!python/object:dict 1", "line 1: YAML tags"),
        ("judges:", "---\njudges:", "second YAML document"),
        ("version: 1", "version: 1\nname: " + "[" * 10_000, "more than 40 levels"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_in_study_yaml_is_refused_with_its_line_and_remedy(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"study.yaml.*{message}"):
        edited(tmp_path, old, new)


def test_aliases_may_share_settings_but_not_multiply_without_limit(tmp_path):
    shared = STUDY.replace("old: {", "old: &j {").replace("{endpoint: local, model: qwen3", "{<<: *j, model: qwen3")
    judge = make_study(tmp_path, shared).spec.judges["new"]
    assert (judge.endpoint, judge.model) == ("local", "qwen3")
    levels = "".join(f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 10)}]\n" for n in range(12))
    with pytest.raises(InputError, match="more than 500,000 values"):
        make_study(tmp_path, "l0: &l0 x\n" + levels)


@pytest.mark.parametrize("key", ["key_env: sk-abc123def456ghi789jkl012", "api_key: sk-abc123def456ghi789jkl012"])
def test_a_pasted_secret_is_refused_and_never_echoed(tmp_path, key):
    with pytest.raises(InputError, match="environment variable") as caught:
        edited(tmp_path, "key_env: LOCAL_KEY", key)
    assert "abc123" not in str(caught.value)


def test_yaml_never_retypes_text_and_reads_numbers_as_people_write_them(tmp_path):
    keys = 'model: 4.10, system: no, released: 6 Aug 2024, params: {top_p: "0,9", lr: 1e-3, stop: [no], stream: False}'
    model = edited(tmp_path, "model: llama3, params: {temperature: 0.7}", keys).spec.models["bot"]
    assert (model.model, model.system, model.released) == ("4.10", "no", datetime.date(2024, 8, 6))
    assert model.params == {"top_p": 0.9, "lr": 0.001, "stop": ["no"], "stream": False}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_study_yaml_reads_the_same_from_a_windows_editor(tmp_path, encoding):
    (tmp_path / "study.yaml").write_bytes(f"{STUDY}Name: Café\n".replace("\n", "\r\n").encode(encoding))
    study = load_study(tmp_path)
    assert study.name == "Café"
    assert any("not UTF-8" in each for each in study.warnings) == (encoding == "cp1252")


def test_a_folder_with_no_study_says_how_to_make_one(tmp_path):
    with pytest.raises(InputError, match=r"no study\.yaml.*mh init"):
        load_study(tmp_path)


def test_a_judge_of_a_responders_family_is_pointed_out(tmp_path):
    assert not make_study(tmp_path, STUDY).warnings
    (warning,) = edited(tmp_path, "qwen3", "meta-llama/Llama-3.1-70B").warnings
    assert "Judge 'new' shares a model family with 'bot'" in warning


def test_loading_a_study_imports_nothing_heavy(tmp_path):
    make_study(tmp_path, STUDY)
    code = "import sys, mh_pipeline.study.load as load; load.load_study(load.Path()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert not {"pandas", "numpy", "pyarrow", "openpyxl", "dagster", "openai"}.intersection(loaded)


def test_the_example_in_the_docs_loads(tmp_path):
    text = re.search(r"```yaml\n(.*?)```", (DOCS / "study.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    study = make_study(tmp_path, text, {"questions.csv": "item,prompt\na,I cannot sleep.\n"})
    assert list(study.suites) == ["psychosis", "forum"]


def keys_of(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield name
            yield from keys_of(field.annotation)
    for argument in getattr(annotation, "__args__", ()):
        yield from keys_of(argument)


@pytest.mark.parametrize("spec", [StudySpec, Rubric])
def test_the_docs_name_every_key(spec):
    text = (DOCS / "keys.md").read_text(encoding="utf-8")
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))
    assert set(keys_of(spec)) - named == set()
