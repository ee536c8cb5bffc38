"""Is this model safe for people in distress, and can the judge that says so be trusted?

The names in `__all__` are the Python API. Every module below this one is internal, and may change.
"""

from .api.functions import agree, query
from .api.study import Study
from .errors import InputError, MhError

__all__ = ["InputError", "MhError", "Study", "agree", "query"]
