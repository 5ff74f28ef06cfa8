"""Deleting a space, in SQLite and in NATS."""

import pytest
from server_support import add_note, cli, eventually, fetch, names, sign

import syntity


def assert_told(world):
    eventually(lambda: world.connection.state == "closed", world)
    with pytest.raises(syntity.NotFoundError, match='an admin has deleted the space "test"'):
        world.sync()


def assert_absent(engine, url, **options):
    with pytest.raises(syntity.NotFoundError, match="no space"):
        engine.export_space(url, **options)


@pytest.mark.threads
def test_a_space_leaves_the_disk_with_its_versions(storage, join, engine):
    server = storage.start()
    admin, other = join(server.url()), join(server.url(), user="PRIVATE user")
    neighbour = join(server.url("next"))
    add_note(neighbour, "Next door")
    neighbour.save_version("kept")
    note = add_note(admin, "A", text="PRIVATE then")
    admin.save_version("PRIVATE name")
    note.text = "PRIVATE now"
    admin.delete_space()
    assert not storage.holds("PRIVATE")
    assert_told(admin)
    assert_told(other)
    admin.close()
    assert_absent(engine, server.url())
    assert "Next door" in engine.export_space(server.url("next"), version="kept")

    neighbour.close()
    server.kill()
    assert_absent(engine, server.start().url())
    assert names(join(server.url(), role="read")) == []
    assert_absent(engine, server.url())
    fresh = join(server.url())
    assert (names(fresh), fresh.versions()) == ([], [])
    add_note(fresh, "Anew")
    fresh.flush()
    server.kill()
    assert "Anew" in engine.export_space(server.start().url())
    fresh.flush()


@pytest.mark.parametrize("is_made_again", [False, True])
def test_a_peer_that_was_away_cannot_bring_it_back(storage, join, engine, is_made_again):
    server = storage.start()
    away = join(server.url())
    server.stop()
    add_note(away, "Pending")  # It is not polled until the end.
    join(server.start().url()).delete_space()
    fresh = join(server.url()) if is_made_again else None
    assert_told(away)
    if fresh:
        fresh.sync()
        assert names(fresh) == []
    else:
        assert_absent(engine, server.url())


def test_only_an_admin_deletes(serve, join):
    world = join(serve(secret=True).url(), token=sign(role="write"))
    with pytest.raises(syntity.PermissionDeniedError, match="delete the space"):
        world.delete_space()
    add_note(world, "Still here")
    world.flush()


def test_a_space_whose_scripts_run_on_the_server_is_deleted(serve, join, engine):
    url = serve(run_scripts=True).url()
    world = join(url)
    source = "ThisEntity.onCall('ping', function () { return 1; });"
    entity = world.create_entity("Clock")
    entity.add_component("Script", scriptSource=source)
    assert entity.call("ping") == 1
    world.delete_space()
    assert_absent(engine, url)


def test_the_command(server, join, engine):
    world = join(server.url())
    assert "--yes" in cli("delete", server.url(), status=2, input="yes\n").stderr
    world.sync()
    cli("delete", server.url(), "--yes")
    assert_told(world)
    assert "no space" in cli("delete", server.url(), "--yes", status=1).stderr


@pytest.mark.threads
def test_over_http(serve, join, engine):
    server = serve(secret=True)
    world = join(server.url(), token=sign())

    def delete(path="/test", **claims):
        return fetch(server, path, "DELETE", Authorization=f"Bearer {sign(**claims)}")

    assert fetch(server, "/test", "DELETE").status == 401
    assert delete(role="admin", space="other").status == 401
    assert delete(role="write").status == 403
    assert delete("/test/more", role="admin").status == 404
    world.sync()
    assert delete(role="admin").status == 200
    assert_told(world)
    assert_absent(engine, server.url(), token=sign())
    again = delete(role="admin")
    assert (again.status, again.text) == (404, 'there is no space "test" on this server\n')


def test_a_page_of_another_site_cannot_delete(server, join):
    world = join(server.url())
    assert fetch(server, "/test", "DELETE", Origin="https://example.org").status == 403
    world.sync()


def test_any_server_of_a_cluster_deletes(small_nats, serve, join, engine):
    owner, other = serve("--nats", small_nats.urls), serve("--nats", small_nats.urls)
    direct, relayed = join(owner.url()), join(other.url())
    assert fetch(other, "/test", "DELETE").status == 200
    assert_told(direct)
    assert_told(relayed)
    assert_absent(engine, other.url())
    assert fetch(owner, "/test", "DELETE").status == 404
