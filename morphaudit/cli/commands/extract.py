"""Re-parse Wiktionary for one language, and write what it says as UniMorph."""

import argparse
from pathlib import Path

from morphaudit.cli.options import add_language

_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add_language(parser, required=True)
    parser.add_argument(
        "--wiktionary",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        metavar="PATH",
        help="a ZIM, Enterprise snapshot, saved page, XML dump, kaikki.org file, or a folder",
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="the file of triples; the lexemes, attestations and coverage are written beside it",
    )


def run(args: argparse.Namespace) -> int:
    from morphaudit.reports.wording import counted, printable
    from morphaudit.sources.unimorph.names import refuse_other_formats
    from morphaudit.steps.extract import extract

    refuse_other_formats(args.out)
    result = extract(args.wiktionary, args.lang, args.out)
    found = result.coverage
    print(
        f"{counted(found['rows'], 'row')} and {counted(found['lexemes'], 'lexeme')} "
        f"from {counted(found['pages'], 'page')}"
    )
    unread_templates = sum(found["unread_templates"].values())
    for kind, read, unread in (
        ("Tables", found["tables_read"], found["tables_unread"]),
        ("Templates", found["templates_read"], unread_templates),
    ):
        if read or unread:
            print(f"{kind}: {read:,} read, {unread:,} unread")
    for key, label in (("forms_left_out", "Cells left out"), ("bad_pages", "Bad pages")):
        if found[key]:
            print(f"{label}: {found[key]:,}")
    for key in ("unknown_headers", "unread_templates"):
        if found[key]:
            print(f"{key.replace('_', ' ').capitalize()} ({len(found[key]):,}), commonest first:")
            for name, count in list(found[key].items())[:_SHOWN]:
                print(f"  {count:>7,}  {printable(name)}")
    print("Wrote", ", ".join(map(str, result.files.values())))
    return 0
