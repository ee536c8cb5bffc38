"""A judge that is the user's own function gets an endpoint of its own, so that its answers are logged like any call."""

import re
from pathlib import Path

from .endpoints import Endpoint, ModelRef, Price
from .files import shown
from .product import product_of
from .reading import Reading
from .spec import StudySpec

PREFIX = "function:"


def with_function_endpoints(spec: StudySpec, reading: Reading) -> tuple[StudySpec, dict[str, ModelRef]]:
    """The spec with those endpoints, and how each such judge is called."""
    endpoints, refs = dict(spec.endpoints), {}
    for name, judge in spec.judges.items():
        if (place := judge.function) is None:
            continue
        keys = ("judges", name, "function")
        if not re.fullmatch(r".+:\w+", place):
            raise reading.places.error(keys, "write it as FILE.py:NAME, such as judge.py:rate.")
        source = place.rpartition(":")[0]
        if source.endswith(".py"):
            reading.file(keys, source)
        # One call at a time, since the function may not be safe in threads.
        endpoint = Endpoint(api="python", function=place, concurrency=1, reasoning="none")
        if (code := product_of(endpoint, reading.root).code) is None:
            raise reading.places.error(
                keys, f"the source of '{source}' cannot be found. Name its file, as FILE.py:NAME."
            )
        # The name enters the call key, so an edit to the code asks again, and undoing it does not.
        served = f"{PREFIX}{code[:16]}"
        # Two copies may each read a data file of their own, and would be given the same answers.
        if (other := endpoints.setdefault(served, endpoint).function) != place:
            raise reading.places.error(
                keys, f"its code is the same as that of {other}, so mh cannot tell the two apart. Edit one of them."
            )
        refs[name] = ModelRef(endpoint=served, model=Path(place).name, price=Price(input=0, output=0))
    called = {ref.endpoint: name for name, ref in refs.items() if not spec.judges[name].retired}
    _refuse_namesakes(endpoints, called, reading)
    return spec.model_copy(update={"endpoints": endpoints}), refs


def _refuse_namesakes(endpoints: dict[str, Endpoint], judges: dict[str, str], reading: Reading) -> None:
    """Python imports one module of each name, so a judge could get another function's helper for its own."""
    if not judges:
        return
    products = [name for name, each in endpoints.items() if each.api == "python" and not name.startswith(PREFIX)]
    seen: dict[str, Path] = {}
    for name in (*products, *judges):
        files = product_of(endpoints[name], reading.root).files
        for file in files[1:]:
            for folder in (each for each in (files[0].parent, reading.root) if file.is_relative_to(each)):
                other = seen.setdefault(file.relative_to(folder).as_posix(), file)
                if name in judges and not other.samefile(file):
                    raise reading.places.error(
                        ("judges", judges[name], "function"),
                        f"{shown(file)} and {shown(other)} are imported under the same name, and Python would use "
                        "only one of them. Rename one.",
                    )
