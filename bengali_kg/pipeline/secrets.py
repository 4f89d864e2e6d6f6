"""Keeping a URL's password or token out of Dagster's history, which stores a run's config in clear."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from bengali_kg.settings.places import without_secrets


def forget_secrets(home: Path) -> None:
    """Take every such source out of the recorded runs. The Launchpad records its config before our code sees it."""
    if not (path := home / "history/runs.db").exists():
        return
    with closing(sqlite3.connect(path, timeout=30, autocommit=True)) as runs:
        with_url = runs.execute("""SELECT id, run_body FROM runs WHERE run_body LIKE '%http%://%'""").fetchall()
        cleaned = [(without, row) for row, body in with_url if (without := _without_secret(body))]
        if cleaned:
            runs.executemany("UPDATE runs SET run_body = ? WHERE id = ?", cleaned)
            runs.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")  # or free pages would keep the old text


def _without_secret(body: str) -> str | None:
    run = json.loads(body)
    config = run["run_config"].get("resources", {}).get("settings", {}).get("config", {})
    if not (shown := without_secrets(config)):
        return None
    for setting in shown:
        del config[setting]
    run["tags"] |= shown
    return json.dumps(run)
