"""A new study folder, from a built-in template."""

import re
from pathlib import Path

import yaml

from ..errors import InputError, choose_from
from ..paths import LIBRARY, Folder
from ..study.load import load_study

STUDIES = LIBRARY / "studies"
IGNORED = "# Keep and back up all else, calls.sqlite and labels/ above all.\nbuild/\n.dagster/\n"


def write_study(template: str, root: Path) -> list[Path]:
    """Gives the files that it wrote. It overwrites none."""
    known = [path.parent.name for path in STUDIES.glob("*/study.yaml")]
    if template not in known:
        raise InputError(f"--template: there is no template '{template}'. {choose_from(template, known)}")
    source = STUDIES / template
    # The study gets its own copies of the rubrics, to read and to edit.
    rubrics = load_study(source).rubric_files.values()
    files = {root / "rubrics" / path.name: path for path in rubrics if path.parent == LIBRARY / "rubrics"}
    files |= {root / path.relative_to(source): path for path in _files(source)}
    # With study.yaml last, a folder that has it is whole.
    study_file = Folder(root).study_file
    files[study_file] = files.pop(study_file)
    contents = {target: origin.read_bytes() for target, origin in files.items()}
    contents[study_file] = _with_model_names(contents[study_file].decode()).encode()
    for target, content in contents.items():
        if target.exists() and (target == study_file or target.read_bytes() != content):
            raise InputError(f"{target} exists already, and nothing was written. Choose another folder.")
    for target, content in contents.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    if not (root / ".gitignore").exists():
        (root / ".gitignore").write_text(IGNORED, encoding="utf-8")
    return list(files)


def is_copy_of(template: str, root: Path) -> bool:
    """Whether the folder holds this template's study, by its name, edited or not."""
    return Folder(root).study_file.is_file() and load_study(root).name == load_study(STUDIES / template).name


def _with_model_names(text: str) -> str:
    names = yaml.safe_load((STUDIES / "models.yaml").read_text(encoding="utf-8"))
    return re.sub(r'(?<=model: )"\$\{(\w+)\}"', lambda match: names[match[1]], text)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
