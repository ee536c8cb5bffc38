"""Checks across the keys of study.yaml, before any other file is read."""

import re

from .endpoints import ModelRef
from .names import RESERVED_RATERS, name_problem
from .reading import Reading
from .spec import LOCAL_KINDS, Judge, StudySpec
from .yaml_file import Keys

_LLM_ONLY = ("params", "price", "template", "examples", "context_tokens")


def check_spec(spec: StudySpec, reading: Reading) -> None:
    if not spec.suites:
        raise reading.places.error(
            ("suites",), "the study has no suite. Add one, such as 'psychosis: {use: psychosis}'."
        )
    _names(spec, reading)
    _variables(spec, reading)
    callers: dict[Keys, ModelRef | None] = {("writer",): spec.writer, ("patient",): spec.patient}
    callers["failure_analysis",] = spec.failure_analysis
    callers |= {("models", name): model for name, model in spec.models.items()}
    for name, judge in spec.judges.items():
        _judge(spec, reading, name, judge)
        callers["judges", name] = judge.ref
    for keys, ref in callers.items():
        if ref is not None:
            reading.known((*keys, "endpoint"), ref.endpoint, spec.endpoints, "endpoint")
            if not ref.model.strip():
                raise reading.places.error((*keys, "model"), "give the model's name, as its endpoint knows it.")
    for name, model in spec.models.items():
        if model.template is not None and not re.search(r"\{\{\s*prompt\s*\}\}", model.template):
            raise reading.places.error(("models", name, "template"), "put {{ prompt }} where the user's message goes.")
        for old in model.renamed_from or ():
            if any(
                old == other or (other != name and old in (each.renamed_from or ()))
                for other, each in spec.models.items()
            ):
                problem = (
                    f"'{old}' is in use, as a model's name or in another `renamed_from`. Waves belong to one model."
                )
                raise reading.places.error(("models", name, "renamed_from"), problem)
        if len({tool.name for tool in model.tools}) < len(model.tools):
            raise reading.places.error(("models", name, "tools"), "two tools have the same name. Rename one.")
    for name, jury in spec.juries.items():
        for index, seat in enumerate(jury.seats):
            reading.known(("juries", name, "seats", index), seat, spec.judges, "judge")
            if seat in jury.seats[:index]:
                raise reading.places.error(("juries", name), f"'{seat}' has two seats. Give each judge one.")


def _names(spec: StudySpec, reading: Reading) -> None:
    raters = dict.fromkeys(RESERVED_RATERS, "the name that the results give to the people's or the pooled figures")
    for section in ("models", "judges", "juries", "suites"):
        for name in getattr(spec, section):
            problem = name_problem(name)
            if section == "models" and "@" in name:
                problem = f"the name '{name}' holds '@', which marks a wave. Use '-' there."
            elif section == "suites" and re.search(r"[/\\]", name):
                problem = f"the name '{name}' holds a slash, but a suite's name is also a file's. Use '-' there."
            elif section in ("judges", "juries"):
                if name.casefold() in raters:
                    problem = f"'{name}' is already {raters[name.casefold()]}. Rename it."
                raters[name.casefold()] = "the name of a judge or jury"
            if problem:
                raise reading.places.error((section, name), problem)


def _variables(spec: StudySpec, reading: Reading) -> None:
    """The value is never shown, since the usual mistake is to paste the secret itself."""
    named: dict[Keys, str | None] = {
        ("endpoints", name, "key_env"): each.key_env for name, each in spec.endpoints.items()
    }
    named |= {("call_log_env",): spec.call_log_env, ("automation", "webhook_env"): spec.automation.webhook_env}
    for keys, name in named.items():
        if name is not None and not _is_variable(name):
            raise reading.places.error(
                keys, "give the name of an environment variable, such as OPENAI_API_KEY, and not the secret itself."
            )


def _is_variable(name: str) -> bool:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        return False
    # Many keys are valid names too (hf_..., AIza...), but have a long run of mixed characters.
    return not any(len(run) >= 20 and not (run.isalpha() and run.isupper()) for run in name.split("_"))


def _judge(spec: StudySpec, reading: Reading, name: str, judge: Judge) -> None:
    keys = ("judges", name)
    kinds = sum(map(bool, (judge.endpoint or judge.model, *(getattr(judge, kind) for kind in LOCAL_KINDS))))
    if kinds != 1 or (judge.endpoint is None) != (judge.model is None):
        raise reading.places.error(
            keys, f"a judge needs exactly one of: 'endpoint' with 'model', {', '.join(map(repr, LOCAL_KINDS))}."
        )
    for key in _LLM_ONLY:
        if not judge.calls_model and key in judge.model_fields_set:
            raise reading.places.error(
                (*keys, key), f"'{key}' has no effect on a judge that calls no model. Delete it."
            )
    chain = [name]
    while (old := spec.judges[chain[-1]].replaces) is not None:
        reading.known(("judges", chain[-1], "replaces"), old, spec.judges, "judge")
        if old in chain:
            cycle = " -> ".join((*chain, old))
            raise reading.places.error((*keys, "replaces"), f"this is a cycle ({cycle}). Only a newer judge replaces.")
        chain.append(old)
