"""Audit what has changed under Prefect, once or on a schedule, and keep the history."""

import argparse
import os
from pathlib import Path

from morphaudit.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "mode", choices=("run", "serve"), help="run once, or serve the settings' cron schedule"
    )
    parser.add_argument("config", type=Path, metavar="CONFIG", help="the settings, in TOML")
    parser.add_argument(
        "--accept",
        action="store_true",
        help="with run: tolerate the errors that are there now, so that fail_on_new passes",
    )


def run(args: argparse.Namespace) -> int:
    if "PREFECT_LOGGING_LEVEL" not in os.environ:  # the log still goes to Prefect's server
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")

    from morphaudit.flows.cron import is_cron
    from morphaudit.steps.scheduled.settings import read_settings

    settings = read_settings(args.config, is_cron)
    serving = args.mode == "serve"
    if serving and args.accept:
        raise InputError("--accept goes with `flow run`")
    if serving and not settings.cron:
        raise InputError(f'{args.config}: cron: is missing; add one, such as cron = "0 3 * * 1"')

    from morphaudit.flows.flow import GATE_FAILED, NEW_ERRORS, scheduled_audit, serve
    from morphaudit.flows.prefect_server import prefect_server

    with prefect_server(schedules=serving, scheduler=settings.scheduler):
        if serving and settings.cron:
            print(f'Auditing at "{settings.cron}" ({settings.timezone}). Ctrl-C stops.', flush=True)
            serve(args.config, settings.cron, settings.timezone)
            return 0
        state = scheduled_audit(str(args.config), args.accept, return_state=True)
    if isinstance(state.data, BaseException):
        raise state.data
    return 0 if state.is_completed() else 1 if state.name in (NEW_ERRORS, GATE_FAILED) else 2
