"""gin-sim as users install it: from a wheel or a git URL, and used in a folder of their own."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

import gin_sim
from gin_sim.simulator.jit.sources import digest_of
from gin_sim.simulator.plugins.catalogue import built_in_names

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
FOLDERS = ("gin_sim", "reports", "simulator", "strategies")
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")


def call(*words, cwd=None):
    outside = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(words, cwd=cwd, env=outside, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    return {
        Path(parent, name).relative_to(folder).as_posix(): Path(parent, name).read_bytes()
        for parent, _, names in os.walk(folder, followlinks=True)
        for name in names
        if "__pycache__" not in parent
    }


@pytest.fixture
def repository(tmp_path):
    """The working tree, committed."""
    copy, ignore = tmp_path / "repository", shutil.ignore_patterns("__pycache__")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, copy / name, symlinks=True, ignore=ignore)
    for name in "pyproject.toml", "README.md", ".gitignore", ".gitattributes":
        shutil.copy(ROOT / name, copy)
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.org"
    for words in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "A copy"]:
        call(*git, *words, cwd=copy)
    return copy


@pytest.mark.parametrize("source", ["clone", "sdist", "clone without links"])
def test_a_wheel_holds_the_whole_package_and_nothing_beside_it(repository, tmp_path, source):
    if source == "sdist":
        call(sys.executable, "-m", "hatchling", "build", "-t", "sdist", cwd=repository)
        shutil.unpack_archive(*repository.glob("dist/*.tar.gz"), "unpacked")
        (repository,) = tmp_path.glob("unpacked/*")
    elif source == "clone without links":  # as git makes it on Windows
        settings = "-c", "core.symlinks=false", "-c", "core.autocrlf=true"
        call("git", "clone", *settings, repository, "plain")
        repository = tmp_path / "plain"
        digest = "from gin_sim.simulator.jit.sources import digest_of; print(digest_of())"
        assert call(sys.executable, "-c", digest, cwd=repository).strip() == digest_of()
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=repository)
    with zipfile.ZipFile(*repository.glob("dist/*.whl")) as wheel:
        wheel.extractall("wheel")
    assert [path.name for path in Path("wheel").iterdir() if "dist-info" not in path.name] == [
        "gin_sim"
    ]
    assert files_in("wheel/gin_sim") == files_in(ROOT / "gin_sim")


def test_installed_from_git_it_works_among_files_of_the_same_names(repository, tmp_path, write):
    # It borrows this environment's libraries. A path in a .pth file does not bring the clone along.
    venv.create("env", symlinks=True)
    (site,), scripts = tmp_path.glob("env/lib/*/site-packages"), tmp_path / "env/bin"
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python, url = scripts / "python", f"git+{repository.as_uri()}"
    call(python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", "--no-compile", url)
    shutil.rmtree(repository)
    assert {path.name for path in site.iterdir() if not path.suffix} == {"gin_sim"}
    assert files_in(site / "gin_sim") == files_in(ROOT / "gin_sim")

    for name in "reports.py", "simulator.py", "strategies/__init__.py":
        write(f"home/{name}", "OWNER = 'the user'")
    write(
        "home/strategies/mine.py",
        """
        from gin_sim import View

        def knock(view: View) -> bool:
            return view.deadwood <= 5
        """,
    )
    script = """
        import gin_sim, reports, simulator, strategies
        gin_sim.load("job").write_tables()
        print(gin_sim.__file__, {reports.OWNER, simulator.OWNER, strategies.OWNER})
    """
    write("home/script.py", script)
    best = "master" if "master" in built_in_names() else "expert"
    job = f"run strategies/mine.py {best} simple --games 6 --seed 1 --out job --format json"
    there = json.loads(call(scripts / "gin-sim", *job.split(), cwd="home"))
    here = gin_sim.run(["simple:limit=5", best, "simple"], games=6, seed=1).summary
    assert there["hands"] == here["hands"] and Path("home/job/report.html").exists()
    assert call(python, "script.py", cwd="home") == f"{site}/gin_sim/__init__.py {{'the user'}}\n"

    write("home/typed.py", "import gin_sim\nreveal_type(gin_sim.Game().view().deadwood)")
    slow_to_read = "click distributed gymnasium jinja2 matplotlib numba pandas rich scipy textual"
    sections = ",".join(f"{name}.*" for name in slow_to_read.split())
    skipping = "follow_imports = skip\nfollow_imports_for_stubs = True"
    write("home/mypy.ini", f"[mypy]\nstrict = True\n[mypy-{sections}]\n{skipping}")
    told = call(python, "-m", "mypy", "typed.py", "strategies/mine.py", cwd="home")
    assert 'Revealed type is "int"' in told.replace("builtins.", "")
