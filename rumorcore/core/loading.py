"""The lock that is held while a pretrained model loads."""

import threading

# transformers builds a model by patching torch's globals, which two threads must not do at once.
LOADING = threading.RLock()
