"""`syntity run --watch`."""

import json


def logged(process, text):
    return lambda: text in process.log.read_text()


def test_a_saved_file_replaces_the_script_in_a_space(url, join, run, until, tmp_path):
    tool = join()
    lamp = tool.create_entity("Porch").add_component("Lamp")
    tool.flush()
    file = tmp_path / "any.js"
    file.write_text("ThisEntity.getLampComponents()[0].count = 1")
    runner = run(url, "--watch", f"Porch={file}")
    until(lambda: lamp.count == 1, tool)

    file.write_text("oops(")
    until(logged(runner, "SyntaxError"), tool)

    # As editors save: a new file, renamed over the old.
    (tmp_path / "new").write_text("ThisEntity.getLampComponents()[0].count = 2")
    (tmp_path / "new").replace(file)
    until(lambda: lamp.count == 2, tool)
    assert [entity.name for entity in tool.entities] == ["Porch"]


def test_typescript_is_compiled_again_when_an_import_is_saved(run, until, tmp_path):
    word = tmp_path / "word.ts"
    word.write_text('export const word: string = "one";')
    (tmp_path / "door.ts").write_text(
        'import { word } from "./word"; CSP.Log(`${ThisEntity.name} says ${word}`);'
    )
    runner = run("--watch", tmp_path / "door.ts")
    until(logged(runner, "door says one"))
    word.write_text("export const word = ;")
    until(logged(runner, "did not compile"))
    assert "word.ts:1:21: " in runner.log.read_text()
    word.write_text('export const word = "two";')
    until(logged(runner, "door says two"))

    runner.terminate()
    scene = json.loads(runner.communicate()[0])
    assert [entity["name"] for entity in scene["entities"]] == ["door"]
    assert runner.log.read_text().count("syntity: loaded") == 2


def test_a_missing_file_or_compiler_is_named(run, tmp_path, monkeypatch):
    missing = run("--watch", tmp_path / "absent.js")
    assert missing.wait(60) == 1
    assert "absent.js" in missing.log.read_text()

    monkeypatch.setenv("SYNTITY_PROGRAM", str(missing.args[0]))
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a.js").write_text("let a;")
    uncompiled = run("--watch", tmp_path / "a.js", "--compile")
    assert uncompiled.wait(60) == 1
    assert "cannot run syntity-script" in uncompiled.log.read_text()


def test_a_script_is_read_by_its_byte_order_mark(run, until, tmp_path):
    file = tmp_path / "door.js"
    file.write_text('CSP.Log("é🎸".length + " units")', encoding="utf-16")
    runner = run("--watch", file)
    until(logged(runner, "3 units"))
    file.write_text('\nCSP.Log("é")', encoding="cp1252")
    until(logged(runner, "door.js: line 2, column 10: the text is not valid UTF-8; save the file"))
