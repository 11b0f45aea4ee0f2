"""A JupyterLab server of the test's own, which reads none of the user's settings."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}


@contextmanager
def jupyterlab(home):
    """Serves this folder on the loopback address. Gives a function from a path to its address."""
    token = secrets.token_hex()
    for plugin, values in SETTINGS.items():
        file = home / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    folders = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    folders |= {"JUPYTERLAB_SETTINGS_DIR": str(home / "settings")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    command = [sys.executable, "-m", "jupyterlab", *options, "--LabApp.extension_manager=readonly"]
    environment = os.environ | folders | {"JUPYTER_TOKEN": token}
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, cwd=home, env=environment, stderr=log) as lab,
    ):
        try:
            deadline = time.monotonic() + 90
            while "/lab" not in (home / "log").read_text().partition("is running at")[2]:
                assert lab.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
                time.sleep(0.2)
            address = json.loads(next((home / "RUNTIME").glob("jpserver-*.json")).read_text())["url"]
            yield lambda path: f"{address}{path}?token={token}"
        finally:
            lab.terminate()


def use_myst(home, enabled):
    """Whether the pages opened from now on have the extension jupyterlab-myst."""
    file = home / "CONFIG" / "labconfig" / "page_config.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"disabledExtensions": {"jupyterlab-myst": not enabled}}))
