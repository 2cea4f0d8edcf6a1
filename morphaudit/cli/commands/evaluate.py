"""Score inflection systems on the gold as given and as corrected, and classify their errors."""

import argparse
from pathlib import Path

from morphaudit.cli.options import add_language
from morphaudit.cli.path_lists import add_path_list
from morphaudit.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    gold = parser.add_argument("gold", metavar="GOLD", help="the test set, with its forms")
    predictions = parser.add_argument(
        "predictions", nargs="+", metavar="PREDICTIONS", help="a file a system, or NAME=FILE"
    )
    gold.required = predictions.required = False  # they may follow --train's first file
    add_language(parser)
    parser.add_argument(
        "--audit",
        type=Path,
        metavar="DIR",
        help="an audit of the gold, or of a file that holds it (default: audit it now, with the "
        "training data and no outside source)",
    )
    add_path_list(
        parser,
        "train",
        ["gold", "predictions"],
        metavar="FILE",
        help="training data, as evidence of how the language inflects; may be repeated",
    )
    parser.add_argument(
        "--suggest",
        action="store_true",
        help="add the rows where systems agree against the gold to the audit's review queue",
    )
    parser.add_argument(
        "--resamples", type=int, default=1000, metavar="N", help="of the bootstrap (default: 1000)"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the bootstrap (default: 0)")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write the HTML, Markdown and JSON reports there"
    )


def _sorted_paths(args: argparse.Namespace) -> tuple[Path, list[str], list[Path]]:
    """The gold, the predictions and the training data. --train takes many only after the others."""
    own, train = [], []
    waiting = list(filter(None, [args.gold and [args.gold], args.predictions]))
    placed = 0
    for use in args.path_lists:
        own += [text for group in waiting[placed : use.given] for text in group]
        placed = use.given
        is_complete = len(own) > 1
        train += [use.first, *use.rest] if is_complete else [use.first]
        own += [] if is_complete else use.rest
    own += [text for group in waiting[placed:] for text in group]
    if len(own) < 2:
        raise InputError("name the gold, and then at least one file of predictions")
    return Path(own[0]), own[1:], list(map(Path, train))


def run(args: argparse.Namespace) -> int:
    from morphaudit.reports.evaluation.output import HTML_FILE, as_text
    from morphaudit.reports.wording import counted, printable
    from morphaudit.steps import evaluate as flow

    if args.suggest and not args.audit:
        raise InputError("--suggest adds to an audit's review queue, so it needs --audit DIR")
    if args.out:
        flow.check_output_folder(args.out)
    gold_path, named, train_paths = _sorted_paths(args)
    systems = flow.name_systems(named)
    gold = flow.read_inflections(gold_path, args.lang)
    predictions = {name: flow.read_predictions(path) for name, path in systems.items()}
    train = [flow.read_inflections(path).rows for path in train_paths]
    folder, audit = flow.find_audit(args.audit, gold) if args.audit else (None, None)
    evaluation = flow.evaluate(gold, predictions, audit, train, args.resamples, args.seed)

    notes = []
    if args.out:
        flow.save_evaluation(evaluation, args.out, [gold_path, *systems.values(), *train_paths])
        notes.append(f"Report: {args.out / HTML_FILE}")
    if folder and args.suggest:
        added = flow.queue_suggestions(evaluation.suggestions, folder)
        notes.insert(0, f"{counted(added, 'new suggestion')} in the review queue of {folder}.")
    elif agreed := evaluation.suggestions.height:
        how = "--suggest" if folder else "--audit DIR --suggest"
        notes.insert(0, f"Systems agree against {counted(agreed, 'gold row')}; to review: {how}")
    print(as_text(evaluation), *map(printable, notes), sep="\n")
    return 0
