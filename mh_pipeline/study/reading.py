"""What one loading of a study gathers as it goes: the files that it read, and its warnings."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import choose_from
from ..hashing import file_hash
from ..paths import LIBRARY
from .files import nearest_file
from .names import file_name
from .privacy.markers import Marker
from .yaml_file import Keys, Places


@dataclass
class Reading:
    root: Path
    places: Places  # of study.yaml
    files: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)  # of the people who were erased

    def file(self, keys: Keys, written: str, base: Path | None = None) -> Path:
        """The file that a key names."""
        path = Path.home() / written[2:] if written.startswith("~/") else (base or self.root) / written
        # Unlike Path.is_file, this takes a name that is too long, or holds a zero byte, as absent.
        if not os.path.isfile(path):  # noqa: PTH113
            raise self.places.error(keys, f"there is no file '{written[:200]}'. {_remedy(path, written)}")
        return self.keep(path)

    def keep(self, path: Path) -> Path:
        name = Path(os.path.relpath(path, self.root)).as_posix()
        if not path.is_relative_to(LIBRARY) and name not in self.files:
            try:
                self.files[name] = file_hash(path)
            except OSError as error:
                raise self.places.error(
                    (), f"'{name}' cannot be read: {error.strerror}. Check its permissions."
                ) from None
        return path

    def named(self, keys: Keys, written: str, pattern: str, what: str, others: Collection[str] = ()) -> Path:
        """A built-in file by its name, such as `rules/*.yaml`, or else the user's by its path.

        A later version is a file named `NAME@2`. A name alone stays version 1, so no upgrade rewords a study.
        """
        before, after = pattern.split("*")
        known = {each.relative_to(LIBRARY).as_posix()[len(before) : -len(after)] for each in LIBRARY.glob(pattern)}
        if file_name(written) in known:
            return LIBRARY / f"{before}{file_name(written)}{after}"
        if (name := written.partition("@")[0]) in known and "." not in written:
            versions = [f"{name}@1", *sorted(each for each in known if each.startswith(f"{name}@"))]
            problem = f"this release of mh has no '{written}'. Upgrade mh, or use one of: {', '.join(versions)}."
            raise self.places.error(keys, problem)
        if "." in written or "/" in written:
            return self.file(keys, written)
        raise self.places.error(keys, f"there is no {what} '{written}'. {choose_from(written, {*known, *others})}")

    def known(self, keys: Keys, name: str, names: Collection[str], what: str) -> None:
        if name not in names:
            raise self.places.error(keys, f"there is no {what} '{name}'. {choose_from(name, names)}")


def _remedy(path: Path, written: str) -> str:
    if "\\" in written:
        return "Write the path with / in place of \\."
    near = nearest_file(path) if "\x00" not in written else ""
    return near if near.startswith("Did") else "Paths start at the folder of study.yaml."
