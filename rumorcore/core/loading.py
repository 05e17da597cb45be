"""What lets threads load pretrained models at the same time."""

import threading
from importlib import import_module
from typing import Any

# transformers builds a model by patching torch's globals, which two threads must not do at once.
LOADING = threading.RLock()


def import_transformers() -> Any:
    """The library, whole and quiet, though another thread may be importing it.

    It replaces its own module as it loads. An `import` statement that waited for that thread would
    give the discarded one.
    """
    transformers = import_module("transformers")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers
