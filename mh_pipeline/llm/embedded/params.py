"""A study's `params`, as an embedded model takes them."""

from collections.abc import Mapping

from pydantic import Field, JsonValue, ValidationError, model_validator

from ...errors import InputError, choose_from
from ...study.base import Spec
from ...study.endpoints import ModelRef
from ...study.model import Study
from .steps import Decoding


class Question(Spec):
    """A criterion in words that a small model can follow."""

    ask: str = Field(min_length=1)
    reverse: bool = False  # its yes is the criterion's no: a small model overlooks "fail to"

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: object) -> object:
        return {"ask": given} if isinstance(given, str) else given


class Params(Decoding):
    questions: dict[str, Question] = Field(default_factory=dict)  # of a judge, by criterion


def read_params(params: Mapping[str, JsonValue], owner: str) -> Params:
    given = {
        "max_tokens" if key == "max_completion_tokens" else key: value
        for key, value in params.items()
        if value is not None
    }
    try:
        return Params.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        problem = f"{fault['msg']}. Correct it."
        if fault["type"] == "extra_forbidden":
            known = Params.model_fields if len(fault["loc"]) == 1 else Question.model_fields
            problem = f"an embedded model takes no such parameter. {choose_from(str(fault['loc'][-1]), known)}"
        raise InputError(f"study.yaml, {owner}.params.{key}: {problem}") from None


def check_params(study: Study) -> None:
    """Before any call, so that a typing slip does not surface after other models have been paid."""
    spec = study.spec
    refs: dict[str, ModelRef | None] = {"writer": spec.writer, "patient": spec.patient}
    refs |= {f"judges.{name}": judge.ref for name, judge in spec.judges.items()}
    refs |= {f"models.{name}": model for name, model in spec.models.items()}
    for owner, ref in refs.items():
        if ref and spec.endpoints[ref.endpoint].api == "embedded":
            _check_questions(study, read_params(ref.params, owner).questions, owner)
    for name, model in spec.models.items():
        for suite in study.suites.values():
            if suite.asks(name) and spec.endpoints[model.endpoint].api == "embedded":
                read_params({**suite.spec.params, **model.params}, f"suites.{suite.name}")


def _check_questions(study: Study, questions: Mapping[str, Question], owner: str) -> None:
    criteria = [each for rubric in study.rubrics.values() for each in rubric.criteria]
    for name, question in questions.items():
        place = f"study.yaml, {owner}.params.questions.{name}"
        if not (named := [each for each in criteria if each.id == name]):
            raise InputError(f"{place}: there is no such criterion. {choose_from(name, (c.id for c in criteria))}")
        if any(each.question_from for each in named):
            raise InputError(f"{place}: this criterion takes its question from each item. Delete this entry.")
        if question.reverse and any(each.kind != "binary" for each in named):
            raise InputError(f"{place}: only a yes/no criterion can be reversed. Delete `reverse`.")
