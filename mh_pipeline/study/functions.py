"""A judge that is the user's own function gets an endpoint of its own, so that its answers are logged like any call."""

import re
from pathlib import Path

from .endpoints import Endpoint, ModelRef, Price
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
        endpoints[served := f"{PREFIX}{code[:16]}"] = endpoint
        refs[name] = ModelRef(endpoint=served, model=Path(place).name, price=Price(input=0, output=0))
    return spec.model_copy(update={"endpoints": endpoints}), refs
