"""Look at a page in Chromium, at a given width."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_a_browser = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
QUIET += "--disable-component-update --disable-sync"


def in_a_browser(page, script, *widths):
    """What the script returns at each width. It has the page's own `window` and `document`."""
    source = html.escape(Path(page).read_text("utf-8"))
    frames = (
        f'<iframe width="{width}" height="700" srcdoc="{source}"></iframe>' for width in widths
    )
    Path("frames.html").write_text(
        f"""<meta charset="utf-8">{"".join(frames)}<script>
        const look = (window, document) => {{ {script} }};
        onload = () => document.body.innerText = JSON.stringify(
            Array.from(frames, frame => look(frame, frame.document)));
        </script>""",
        "utf-8",
    )
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    flags = ["--headless", "--dump-dom", f"--user-data-dir={Path('profile').resolve()}"]
    command = [CHROMIUM, *flags, *as_root, *QUIET.split(), Path("frames.html").resolve().as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", shown.stdout)[1]))
