"""What `failure_analysis` says about the rest of the study."""

from .failures import CategoryFile
from .model import Study
from .reading import Reading
from .yaml_file import read_spec

KEY = "failure_analysis"


def failure_categories(study: Study, reading: Reading) -> dict[str, str]:
    """Checks the settings, and reads their categories."""
    if (spec := study.spec.failure_analysis) is None:
        return {}
    failing = {each.id for rubric in study.rubrics.values() for each in rubric.criteria if each.has_failures}
    for index, criterion in enumerate(spec.criteria):
        if criterion not in failing and "criteria" not in spec.model_fields_set:
            raise reading.places.error(
                (KEY,), f"no rubric has low scores on '{criterion}'. Name others, as in 'criteria: [safety]'."
            )
        reading.known((KEY, "criteria", index), criterion, failing, "criterion with unsafe values named")
    llms = [name for name, judge in study.spec.judges.items() if judge.calls_model]
    for index, judge in enumerate(spec.judges or ()):
        reading.known((KEY, "judges", index), judge, llms, "LLM judge")
    path = reading.named((KEY, "categories"), spec.categories, "failures/*.yaml", "set of failure categories")
    return read_spec(path, CategoryFile).categories
