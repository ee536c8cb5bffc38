"""Reading a study folder. Whatever is wrong in it is found here, before any paid call."""

from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..paths import Folder
from .checks import check_spec
from .failure_checks import failure_categories
from .families import family_warnings
from .files import nearest_file
from .functions import with_function_endpoints
from .model import Study
from .privacy.markers import Marker, read_markers
from .product import PRODUCT_APIS, product_of
from .published import read_published
from .reach import reach_warnings
from .reading import Reading
from .references import check_references
from .rubric_loader import RubricLoader
from .rules import RuleSet
from .spec import StudySpec
from .suite import SuiteLoader
from .table import collector_paused
from .yaml_file import read_placed, read_spec


def load_study(folder: Path) -> Study:
    return load_without(folder, read_markers(Folder(folder.resolve())))


@collector_paused()
def load_without(folder: Path, markers: list[Marker]) -> Study:
    """The study without the people of these markers."""
    home = Folder(folder.resolve())
    if not home.study_file.exists():
        near = nearest_file(home.study_file)
        remedy = "Make a study with 'mh init', or name its folder with 'mh -C DIR'."
        hint = f" {near} Rename it." if near.lower().startswith("did you mean 'study") else ""
        raise InputError(f"{home.root} has no study.yaml.{hint} {remedy}")
    spec, places = read_placed(home.study_file, StudySpec)
    reading = Reading(home.root, places, warnings=list(places.warnings), markers=markers)
    if home.erased.exists():
        reading.keep(home.erased)
    if replies := sum(each.replies for marker in markers for each in marker.lost):
        reading.warnings.append(
            f"Erased people took replies ({replies:,}) and labels ({sum(each.labels for each in markers):,}) with "
            "them. Rates are of the others alone, and are too kind if those who were answered badly asked to be erased."
        )
    if not all(marker.finished for marker in markers):
        reading.warnings.append("An erasure was stopped before its end. Run the same `mh erase` again.")
    reading.keep(home.study_file)
    check_spec(spec, reading)
    rubric_loader = RubricLoader(reading)
    suites = {name: SuiteLoader(name, spec, reading, rubric_loader).load() for name in spec.suites}
    study = Study(home, spec, suites, rubric_loader.rubrics, _judges_files(spec, reading))
    check_references(study, reading)
    for index, published in enumerate(spec.published):
        read_published(reading.file(("published", index, "file"), published.file), study.rubrics[published.rubric])
    spec, functions = with_function_endpoints(spec, reading)
    study = replace(study, spec=spec, functions=functions)
    products = {name: product_of(each, home.root) for name, each in spec.endpoints.items() if each.api in PRODUCT_APIS}
    study = replace(study, failure_categories=failure_categories(study, reading), products=products)
    warnings = (*reading.warnings, *family_warnings(study), *reach_warnings(study))
    return replace(
        study,
        files=reading.files,
        rubric_files=rubric_loader.paths,
        erased=tuple(markers),
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _judges_files(spec: StudySpec, reading: Reading) -> dict[str, RuleSet]:
    """Find every file that a judge names, and read the rules."""
    rules = {}
    for name, judge in spec.judges.items():
        keys = ("judges", name)
        if judge.rules:
            path = reading.named((*keys, "rules"), judge.rules, "rules/*.yaml", "built-in rule set")
            rules[name] = read_spec(path, RuleSet)
        elif judge.classifier and judge.classifier != "labels":
            reading.named((*keys, "classifier"), judge.classifier, "training/*.csv", "training set", ["labels"])
        elif judge.calls_model:
            reading.named((*keys, "template"), judge.template, "prompts/judge-*.jinja", "built-in template")
    return rules
