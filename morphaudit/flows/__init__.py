"""The Prefect flow: it pulls, audits what changed, and keeps the history."""

import os

# Prefect reads these when it is imported, and so do the servers and workers that we start.
os.environ["DO_NOT_TRACK"] = "1"
os.environ["PREFECT_SERVER_ANALYTICS_ENABLED"] = "false"
os.environ.setdefault("PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY", "false")
