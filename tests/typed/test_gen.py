"""`syntity gen` as a command: its files, `--check`, and its refusals."""

import json

import pytest
from typed_support import AWKWARD, EFFECTS, LANGUAGES, SPATIAL, syntity


def generate(folder, language, *arguments, **options):
    syntity("gen", "--lang", language, "--out", folder, *arguments, **options)
    [file] = folder.iterdir()
    return file


@pytest.mark.parametrize("language", LANGUAGES)
def test_equal_schemas_give_equal_code(tmp_path, language):
    def reordered(pairs):
        return {
            name: value[::-1] if name == "properties" and "typeId" in dict(pairs) else value
            for name, value in reversed(pairs)
        }

    document = json.loads(AWKWARD.read_text(), object_pairs_hook=reordered)[::-1]
    other = tmp_path / "other.json"
    other.write_text(json.dumps(document, indent="\t"), encoding="utf-16", newline="\r\n")
    first = generate(tmp_path / "first", language, AWKWARD, SPATIAL)
    assert first.read_bytes() == generate(tmp_path / "a/b", language, SPATIAL, other).read_bytes()


@pytest.mark.parametrize("language", LANGUAGES)
def test_descriptions_and_ranges_become_comments(tmp_path, language):
    code = generate(tmp_path, language, AWKWARD).read_text()
    assert "From 0 to 1. The default is 0.25." in code
    assert "Only owner or group:" in code
    assert any(line.strip(" */") == "ends in a star" for line in code.splitlines())
    assert not {"\u202e", "\u2028", "\x85", "\x07"} & set(code)


def test_check_fails_on_a_missing_or_stale_file_and_writes_nothing(tmp_path):
    check = ("gen", "--lang", "csharp", "--out", tmp_path, "--check", EFFECTS)
    assert "is missing" in syntity(*check, status=1).stderr
    assert not any(tmp_path.iterdir())
    file = generate(tmp_path, "csharp", EFFECTS)
    code = file.read_bytes()
    assert "up to date" in syntity(*check).stdout
    assert "is stale" in syntity(*check, SPATIAL, status=1).stderr
    assert file.read_bytes() == code
    file.write_bytes(code + b"\n")
    assert "is stale" in syntity(*check, status=1).stderr

    saved_on_windows = b"\xef\xbb\xbf" + code.replace(b"\n", b"\r\n")
    file.write_bytes(saved_on_windows)
    syntity(*check)
    assert generate(tmp_path, "csharp", EFFECTS).read_bytes() == saved_on_windows


def test_nothing_is_lost_to_a_mistake(tmp_path):
    file = generate(tmp_path, "python", EFFECTS)
    code = file.read_text()
    assert generate(tmp_path, "python", "-", input="[", status=1).read_text() == code
    for own in (b"print('mine')\n", "# mine".encode("utf-16-be")):
        file.write_bytes(own)
        assert generate(tmp_path, "python", EFFECTS, status=1).read_bytes() == own
    assert "Not a directory" in syntity("gen", "--lang=c", "--out", file, EFFECTS, status=1).stderr


def test_name_and_namespace(tmp_path):
    header = generate(tmp_path / "c", "c", "--name", "audio", "--namespace", "fx", EFFECTS)
    assert header.name == "audio.h" and "fx_distortion_audio_effect_set_gain" in header.read_text()
    source = generate(tmp_path / "cs", "csharp", "--namespace", "Game.Data", EFFECTS)
    assert source.name == "Components.cs" and "\nnamespace Game.Data\n" in source.read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--out x", "give --lang"),
        ("--lang c", "give --out"),
        ("--lang pyhton --out x", 'did you mean "python"?'),
        ("--lang c --out x --chekc", "did you mean --check?"),
        ("--lang c --out x --name ../up", '--name cannot be "../up"'),
        ("--lang c --out x --namespace syn", '--namespace cannot be "syn"'),
        ("--lang python --out x --name syntity", '--name cannot be "syntity"'),
        ("--lang csharp --out x --namespace Game.class", "--namespace cannot be"),
        ("--lang python --out x --namespace game", "--namespace is for c, csharp and c-guest"),
    ],
)
def test_wrong_flags_are_explained(tmp_path, flags, message):
    assert message in syntity("gen", *flags.split(), EFFECTS, status=2, cwd=tmp_path).stderr
    assert not any(tmp_path.iterdir())
