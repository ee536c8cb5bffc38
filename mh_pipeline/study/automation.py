"""What `mh ui` may do on its own. All of it is off until a study turns it on, since it spends money."""

from .base import Spec


class Automation(Spec):
    schedule: bool = False
    """Opens the waves that are due, once a day."""
    refresh: bool = False
    """Runs after an edit to the study, a new file of logs or new labels."""
    watch_models: bool = False
    """Reads the providers' lists of models."""
    webhook_env: str | None = None
    """The variable that holds a webhook's URL."""
