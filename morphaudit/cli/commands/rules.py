"""List the rules, or explain one with an example."""

import argparse
import shutil


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule's name, or a pattern's id")
    parser.add_argument("--markdown", action="store_true", help="write the reference in Markdown")


def run(args: argparse.Namespace) -> int:
    from morphaudit.reports.rule_reference import explanation, markdown, overview, rule_named
    from morphaudit.validators.registry import rules

    chosen = [rule_named(args.rule, rules())] if args.rule else rules()
    if args.markdown:
        print(*markdown(chosen), sep="\n")
    elif args.rule:
        print(explanation(chosen[0]))
    else:
        print(*overview(chosen, shutil.get_terminal_size((100, 24)).columns), sep="\n")
    return 0
