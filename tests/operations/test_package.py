"""Countersign as pip installs it, outside the checkout.

Nothing is downloaded. The new environment is lent those installed libraries that the package's own metadata asks for,
and no others, so a dependency that is not declared is missing there too.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.processes import AS_SHIPPED, ROOT, Site, need
from tests.visitor import first_administrator, reference_run

IMPORT_EVERYTHING = """
import importlib, pkgutil, agents, compliance
for package in (agents, compliance):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        print(importlib.import_module(module.name).__file__)
"""


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-index", "--no-deps", "--no-build-isolation", "-w", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Of a new repository that holds the work tree as it is now."""
    git = [need(shutil.which("git"), "git"), "-c", "user.name=Tests", "-c", "user.email=tests@example.com"]
    run(*git, "init", folder)
    git += ["--git-dir", folder / ".git", "-C", ROOT, "--work-tree", ROOT]
    run(*git, "add", "--all")
    run(*git, "commit", "--no-verify", "--no-gpg-sign", "--message", "The work tree")
    return f"git+{folder.as_uri()}"


def needed_by(distribution, extras=frozenset(), found=None):
    found = {} if found is None else found
    for requirement in map(Requirement, distribution.requires or []):
        if not requirement.marker or any(requirement.marker.evaluate({"extra": extra}) for extra in {"", *extras}):
            library = metadata.distribution(requirement.name)
            assert requirement.specifier.contains(library.version, prereleases=True), requirement
            if (key := (library.name, frozenset(requirement.extras))) not in found:
                found[key] = library
                needed_by(library, requirement.extras, found)
    return found


def install(source, prefix):
    """Gives the folder of packages."""
    venv.create(prefix, symlinks=True)
    options = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed", "--prefix", prefix]
    run(sys.executable, "-m", "pip", "install", *options, source)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": prefix}))
    [countersign] = metadata.distributions(path=[str(packages)])
    for library in needed_by(countersign).values():
        for name in {file if file.parts[0] == ".." else file.parts[0] for file in library.files}:
            if not (packages / name).exists():
                (packages / name).parent.mkdir(parents=True, exist_ok=True)
                (packages / name).symlink_to(library.locate_file(name))
    return packages


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_package_does_the_reference_run(source, tmp_path):
    prefix = tmp_path / "environment"
    packages = install(source(tmp_path / "source"), prefix)
    program = [prefix / "bin/python", "-I", prefix / "bin/countersign"]

    with Site(tmp_path / "home", program=program, **AS_SHIPPED) as site:
        ada = first_administrator(site)
        batch, release = reference_run(site, ada)

        assert "4 total, 2 approved, 2 rejected" in ada.page(f"/batches/{batch}/")
        assert re.findall(r"(?m)^\w+", ada.page(f"/releases/{release}/file/")) == ["vendor", "Unicorn", "Initech"]
        ours = {f"/{file.relative_to(ROOT)}" for file in (ROOT / "static").rglob("*.*")}
        linked = set(re.findall(r'"(/static/[^"#?]+)', ada.page("/queue/") + ada.page("/api/docs")))
        assert linked - ours, "Other packages' scripts are served too."
        for path in ours | linked:
            assert ada.get(path).is_success, path

        modules = site.manage("shell", "--no-imports", "--command", IMPORT_EVERYTHING).stdout.split()
        assert len(modules) > 100
        assert all(Path(module).is_relative_to(packages) for module in modules)
        assert "No module named 'pytest'" in site.manage("shell", "--command", "import pytest", check=False).stderr
