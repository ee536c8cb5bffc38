"""Secrets come from the environment, and go nowhere but to their own endpoint."""

import os
import re
from collections.abc import Iterable

from ..errors import InputError
from ..study.endpoints import VARIABLE, Endpoint
from ..study.model import Study

# Providers echo a rejected key with its middle starred out.
KEY_LIKE = re.compile(r"\bsk-[\w*.-]{8,}|[\w-]+\*{4,}[\w-]+|(?<=://)[^/@\s]+(?=@)")


def check_keys(study: Study, endpoints: Iterable[str]) -> None:
    """Raises InputError unless these endpoints have every secret and file that they need."""
    faults = []
    for name in sorted(set(endpoints)):
        _check_address(name, study.spec.endpoints[name])
        source = (study.spec.endpoints[name].function or "").rpartition(":")[0]
        if source.endswith(".py") and not (study.folder.root / source).is_file():
            raise InputError(
                f"study.yaml: endpoints.{name}.function names {source}, which does not exist. "
                "The path starts at the study folder."
            )
        for variable in study.spec.endpoints[name].variables:
            if not (value := secret(variable)):
                faults.append(f"endpoints.{name} needs the environment variable {variable}, which is not set")
            elif not (value.isascii() and value.isprintable()):
                faults.append(f"endpoints.{name}: {variable} holds a line break or a character that no key has")
    if faults:
        raise InputError(f"study.yaml: {'; '.join(faults)}. Set it with `export NAME=...` and run the command again.")


def _check_address(name: str, endpoint: Endpoint) -> None:
    """An SDK's address variable goes with its key variable. With another key, either guess could leak key or text."""
    address, key = f"{endpoint.api.upper()}_BASE_URL", f"{endpoint.api.upper()}_API_KEY"
    if endpoint.api not in ("openai", "anthropic") or endpoint.base_url or endpoint.cloud or not secret(address):
        return
    if other := [variable for variable in endpoint.variables if variable != key]:
        raise InputError(
            f"study.yaml: endpoints.{name} has no base_url, and {address} is set, so it is not clear where "
            f"{other[0]} should go. Give the endpoint a base_url, or unset {address}."
        )


def secret(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def expand(text: str) -> str:
    """Fills each ${NAME} from the environment."""
    return VARIABLE.sub(lambda match: secret(match[1]), text)


def without_keys(text: str, endpoint: Endpoint, shortest: int = 4) -> str:
    for variable in endpoint.variables:
        if len(value := secret(variable)) >= shortest:
            text = text.replace(value, "[key]")
    return text


def scrub(text: str, endpoint: Endpoint) -> str:
    """A provider's error text, fit for a message: one short line without keys."""
    line = " ".join(without_keys(text, endpoint).split())[:2000]
    line = KEY_LIKE.sub("[key]", line)
    return line if len(line) <= 400 else f"{line[:400]}..."
