"""Asks all the sources at once. One that fails or hangs costs only its own results."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from rumorcore.core.errors import RumorcoreError
from rumorcore.evidence.sources.base import Lead, Search, Source

SECONDS = 90.0
"""How long the outside sources have, together."""


@dataclass
class Gathered:
    source: Source
    leads: list[Lead] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def run(self, search: Search) -> None:
        try:
            for found in self.source.gather(search) if self.source.gather else ():
                if isinstance(found, Lead):
                    self.leads.append(found)
                else:
                    self.problems.append(str(found))
        except RumorcoreError as error:
            self.problems.append(str(error))
        except Exception as error:  # only its kind is named, since its text could hold a key
            self.problems.append(f"Its answer could not be read ({type(error).__name__}).")


def gather(search: Search, sources: Sequence[Source]) -> list[Gathered]:
    results = [Gathered(source) for source in sources]
    end, threads = time.monotonic() + SECONDS, {}
    for result in results:
        if not result.source.is_allowed(search.settings):
            result.problems.append("It is turned off here.")
        elif result.source.outside:
            thread = threading.Thread(target=result.run, args=(search,), daemon=True)
            thread.start()
            threads[result.source.name] = thread
    for result in results:
        if not result.source.outside:
            result.run(search)
    for thread in threads.values():
        thread.join(max(end - time.monotonic(), 0))
    late = {name for name, thread in threads.items() if thread.is_alive()}
    # Copies, since a thread that hangs may yet add to the originals.
    copies = [Gathered(result.source, [*result.leads], [*result.problems]) for result in results]
    for copy in copies:
        if copy.source.name in late:
            copy.problems.append(f"It had not finished after {SECONDS:g} seconds.")
    return copies
