"""Users' projects: the one that `syntity init` writes, and one that uses the CMake function."""

import json
import sys

from typed_support import BUILD, EFFECTS, ROOT, need, run, syntity

from syntity.testing import Server


def test_the_starting_project_runs(tmp_path):
    folder = tmp_path / "my porch"
    syntity("init", folder)
    assert run(sys.executable, folder / "main.py").stdout == "Porch glows 0.25, cool\n"
    with Server(schemas=[folder / "components.json"]) as server:
        for glow in (0.25, 0.5):
            said = run(sys.executable, folder / "main.py", server.url("home")).stdout
            assert said == f"Porch glows {glow}, cool\n"

    # What its README's commands say of the files as they were written.
    readme = (folder / "README.md").read_text().splitlines()
    commands = [line.split()[1:] for line in readme if line.startswith("syntity")]
    [watch] = [words for words in commands if words[0] == "run"]
    assert "Porch is lit" in syntity(*watch, "--ticks", 70, "--rate", 60, cwd=folder).stderr
    generating = [words for words in commands if words[0] == "gen"]
    assert len(generating) == 2
    for words in generating:
        syntity(*words, "--check", cwd=folder)

    [setting] = json.loads((folder / ".vscode/settings.json").read_text())["json.schemas"]
    assert (folder / setting["url"]).is_file()
    run(need(ROOT / "node_modules/.bin/tsc"), "--project", folder / "jsconfig.json")


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "main.py").write_text("mine")
    assert "main.py exists" in syntity("init", cwd=tmp_path, status=1).stderr
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("main.py", "mine")]


def test_cmake_generates_again_when_a_schema_changes(tmp_path):
    folder = tmp_path / "my game"
    folder.mkdir()
    (folder / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(Game C)
        include("{ROOT}/cmake/SyntityGenerate.cmake")
        add_executable(game game.c)
        target_include_directories(game PRIVATE "{ROOT}/capi/include")
        syntity_generate(game SCHEMAS effects.json NAMESPACE fx)
        syntity_generate(game SCHEMAS effects.json LANGUAGE python OUTPUT_DIRECTORY tools)
    """)
    (folder / "game.c").write_text(
        '#include "components.h"\nint main(void) { return FX_DISTORTION_AUDIO_EFFECT_MODE; }\n'
    )
    (folder / "effects.json").write_text(EFFECTS.read_text())
    build = folder / "build"
    run("cmake", "-S", folder, "-B", build, "-GNinja", f"-DSYNTITY_PROGRAM={BUILD}/bin/syntity")
    run("cmake", "--build", build)
    run(build / "game", status=2)
    assert (build / "tools/components.py").is_file()

    (folder / "effects.json").write_text(EFFECTS.read_text().replace('"key": 2', '"key": 9'))
    run("cmake", "--build", build)
    run(build / "game", status=9)
    assert "no work to do" in run("cmake", "--build", build).stdout
