"""Times wiktextract's table parser. Runs under a Python that has wiktextract, not morphaudit.

Takes a JSON list of {title, language, pos, tables}, and prints the forms read and the CPU seconds.
"""

import json
import logging
import sys
import time
from pathlib import Path

from wikitextprocessor import Wtp
from wiktextract.config import WiktionaryConfig
from wiktextract.extractor.en.inflection import parse_inflection_section
from wiktextract.wxr_context import WiktextractContext


def main() -> None:
    logging.disable()
    context = WiktextractContext(Wtp(quiet_output=True), WiktionaryConfig())
    forms = 0
    start = time.process_time()
    for page in json.loads(Path(sys.argv[1]).read_bytes()):
        context.wtp.start_page(page["title"])
        context.wtp.start_section(page["language"])
        found: dict = {}
        tree = context.wtp.parse(page["tables"])
        parse_inflection_section(
            context, found, page["title"], page["language"], page["pos"], "Inflection", tree
        )
        forms += len(found.get("forms", ()))
    print(json.dumps({"forms": forms, "seconds": time.process_time() - start}))


if __name__ == "__main__":
    main()
