"""The record of a version that is out never changes."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSION_HEADER = "capi/include/syntity/base.h"
SEAL = "SHA256SUMS"

#: The command of `./dev`, for the checkout in $0.
RECORD_RELEASE = """
root=$PWD
for file in packaging/dev/{output,package,release}.sh; do source "$file"; done
root=$0
dev_record_release "$@"
"""


def faults_of(folder):
    lines = (folder / SEAL).read_text(encoding="utf-8").splitlines()
    sealed = {name: digest for digest, name in (line.split("  ", 1) for line in lines)}
    found = {
        file.relative_to(folder).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in folder.rglob("*")
        if file.is_file() and file != folder / SEAL
    }
    faults = [f"{name} is missing" for name in sealed.keys() - found]
    faults += [f"{name} was added" for name in found.keys() - sealed]
    faults += [f"{name} changed" for name in found.keys() & sealed if found[name] != sealed[name]]
    return sorted(faults)


def faults_in(root):
    """Only the version in the making may lack a seal, so deleting a seal hides nothing."""
    current = re.search(r'#define SYN_VERSION "(.*)"', (root / VERSION_HEADER).read_text())[1]
    faults = []
    for folder in sorted(root.glob("tests/released/[0-9]*")):
        if (folder / SEAL).exists():
            faults += [f"{folder.name}/{fault}" for fault in faults_of(folder)]
        elif folder.name != current:
            faults.append(f"{folder.name} is not sealed")
    return faults


def test_every_seal_holds():
    assert faults_in(ROOT) == []


class Checkout:
    """As much of one as sealing needs. It has no means to build, should a refusal fail."""

    def __init__(self, root):
        self.root = root
        self.folder = root / "tests/released/1.2.3"
        self.set_version("1.2.3")
        for name in ("api/include/a.h", "formats/scene.json", "unity-guids.txt"):
            self.write(self.folder / name, f"{name}\n")

    @staticmethod
    def write(file, text):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def set_version(self, version):
        self.write(self.root / VERSION_HEADER, f'#define SYN_VERSION "{version}"\n')

    def record_release(self, *words):
        command = ["bash", "-euo", "pipefail", "-c", RECORD_RELEASE, self.root, *words]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.fixture
def unsealed(tmp_path):
    return Checkout(tmp_path / "checkout")


@pytest.fixture
def sealed(unsealed):
    done = unsealed.record_release("--seal")
    assert done.returncode == 0, done.stderr
    assert faults_in(unsealed.root) == []
    return unsealed


def test_changed_missing_and_added_files_are_found(sealed):
    (sealed.folder / "api/include/a.h").write_text("changed\n")
    (sealed.folder / "formats/scene.json").rename(sealed.folder / "formats/.other")
    assert faults_in(sealed.root) == [
        "1.2.3/api/include/a.h changed",
        "1.2.3/formats/.other was added",
        "1.2.3/formats/scene.json is missing",
    ]


def test_an_earlier_version_must_be_sealed(unsealed):
    assert faults_in(unsealed.root) == []
    unsealed.set_version("1.3.0")
    assert faults_in(unsealed.root) == ["1.2.3 is not sealed"]


@pytest.mark.parametrize("words", ["", "--replace", "--replace api", "--seal"])
def test_a_sealed_version_is_refused(sealed, words):
    (sealed.folder / "unity-guids.txt").write_text("changed\n")
    refused = sealed.record_release(*words.split())
    assert refused.returncode == 1
    assert re.search("1.2.3 is sealed.*Raise the version", refused.stderr)
    assert faults_in(sealed.root) == ["1.2.3/unity-guids.txt changed"]


def test_sealing_needs_a_whole_record_and_no_other_argument(unsealed):
    assert "no other argument" in unsealed.record_release("--replace", "--seal").stderr
    shutil.rmtree(unsealed.folder / "formats")
    assert "has no formats" in unsealed.record_release("--seal").stderr
    assert not (unsealed.folder / SEAL).exists()


def test_git_leaves_the_line_ends_of_a_record_alone(sealed, tmp_path):
    """Git for Windows converts them by default."""
    shutil.copy(HERE / ".gitattributes", sealed.folder.parent)
    copy = tmp_path / "copy"
    for words in (["init"], ["add", "."], ["checkout-index", "--all", f"--prefix={copy}/"]):
        subprocess.run(["git", "-c", "core.autocrlf=true", *words], cwd=sealed.root, check=True)
    assert (copy / VERSION_HEADER).read_bytes().endswith(b"\r\n")
    assert faults_in(copy) == []
