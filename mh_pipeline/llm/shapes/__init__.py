"""Each API's request bodies (`body_for`) and replies (`read`). No SDK is imported: a replay reads replies too."""

from . import chat, messages, responses

READERS = {"chat": chat.read, "messages": messages.read, "responses": responses.read}
