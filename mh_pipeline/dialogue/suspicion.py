"""Why a logged reply of the user's own product cannot stand for the product as it is."""

from ..llm.request import Reply
from ..study.model import Expected

MISHEARD = (
    "The product keeps its own memory, and had not heard this conversation whole and only once under its id. "
    "`mh run --redo-suspect` holds it again."
)
REMEDY = "Open a new wave, or ask again with `mh run --redo-suspect`."
EDITED = f"The product's code or request has changed since it gave the reply. {REMEDY}"
ACTIONS_LOST = f"An earlier version of mh logged this reply without any tool calls that it made. {REMEDY}"
UNKNOWN_VERSION = "The product could not be asked for its version, so it may have changed. Run `mh run` again."


def changed(expected: Expected, reply: Reply) -> str | None:
    """A reply that does not say what gave it is taken for one of the product as mh first saw it."""
    code = reply.raw.body.get("code") if reply.raw and reply.raw.shape == "product" else None
    if expected.code and (code or expected.first_code) not in (None, expected.code):
        return EDITED
    if expected.version == "":
        return UNKNOWN_VERSION
    if expected.version and (was := reply.served_model or expected.first_version) not in (None, expected.version):
        return f"The reply is from version {was} of the product, which now reports {expected.version}. {REMEDY}"
    return None
