"""The rubrics of one study, each read once."""

from pathlib import Path

from .files import shown
from .names import file_name
from .reading import Reading
from .rubric import Rubric
from .rubric_file import read_rubric
from .yaml_file import Keys, Places


class RubricLoader:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.rubrics: dict[str, Rubric] = {}
        self.places: dict[str, Places] = {}
        self.paths: dict[str, Path] = {}
        self._by_path: dict[Path, Rubric] = {}
        own = reading.root / "rubrics"
        self._own = {path.stem: path for pattern in ("*.yml", "*.yaml") for path in own.glob(pattern)}

    def get(self, keys: Keys, written: str) -> Rubric:
        """By path, or by name: the study's own rubrics/NAME.yaml before the built-in one."""
        if file_name(written) in self._own:
            path = self.reading.keep(self._own[file_name(written)])
        else:
            path = self.reading.named(keys, written, "rubrics/*.yaml", "rubric", others=self._own)
        if path not in self._by_path:
            rubric, places = read_rubric(path)
            self.reading.warnings += places.warnings
            if self.rubrics.setdefault(rubric.name, rubric).model_dump() != rubric.model_dump():
                problem = f"{shown(path)} and {self.places[rubric.name].name} are both named '{rubric.name}'."
                raise self.reading.places.error(
                    keys, f"{problem} Use one version, or change 'name' in one, or their ratings would be mixed."
                )
            self.places.setdefault(rubric.name, places)
            self.paths.setdefault(rubric.name, path)
            self._by_path[path] = self.rubrics[rubric.name]
        return self._by_path[path]
