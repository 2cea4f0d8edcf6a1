"""The rules' own explanations, for the terminal and as the manual's reference page."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import groupby

from morphaudit.errors import InputError
from morphaudit.validators.registry import Rule

_GROUPS = {
    "row": ("Format and schema rules", "`check` and `audit` run these."),
    "paradigm": ("Paradigm rules", "`audit` runs these. They learn from the data itself."),
    "source": ("Source rules", "`audit` runs these where it has an outside source."),
}
_NOTATION = "In examples, `|` stands for a tab, and `<U+200B>` for the character of that number."


def rule_named(name: str, rules: Sequence[Rule]) -> Rule:
    """Also takes a pattern's id, which is its rule's name and eight hexadecimal digits."""
    by_name = {rule.name: rule for rule in rules}
    wanted = re.sub(r"-[0-9a-f]{8}$", "", name.lower().replace("_", "-"))
    if wanted not in by_name:
        near = get_close_matches(wanted, by_name, 1)
        hint = f"did you mean {near[0]}?" if near else "`morphaudit rules` lists them"
        raise InputError(
            f"no rule here is called {name!r}; {hint}\n"
            "If an earlier audit names it, that audit's report and findings still explain it."
        )
    return by_name[wanted]


def overview(rules: Sequence[Rule], width: int) -> Iterator[str]:
    indent = max(len(rule.name) for rule in rules) + 4
    for group, members in groupby(rules, lambda rule: rule.group):
        yield "{}: {}".format(*_GROUPS[group])
        for rule in members:
            yield textwrap.fill(
                " ".join(rule.explanation.partition("\n\n")[0].split()),
                max(width, indent + 30),
                initial_indent=f"  {rule.name}".ljust(indent),
                subsequent_indent=" " * indent,
            )
        yield ""
    yield "`morphaudit rules RULE` explains a rule, with an example."


def explanation(rule: Rule) -> str:
    return f"{rule.name}: {rule.explanation}\n\n{_NOTATION}"


def markdown(rules: Sequence[Rule]) -> Iterator[str]:
    yield "# Rules\n"
    yield "`morphaudit rules --markdown` writes this page from the rules' docstrings."
    yield _NOTATION
    for group, members in groupby(rules, lambda rule: rule.group):
        yield "\n## {}\n\n{}".format(*_GROUPS[group])
        for rule in members:
            # A line of text must not run straight into an indented block.
            text = re.sub(r"(?m)^(\S.*:)\n(?= {4})", r"\1\n\n", rule.explanation)
            yield f"\n### {rule.name}\n\n{text}"
