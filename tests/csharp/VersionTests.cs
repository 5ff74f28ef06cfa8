namespace Syntity.Tests;

/// <summary>Versions, and deleting a space.</summary>
public class VersionTests(Server server) : ServerTest(server)
{
    private static Status Refusal(Action action) => Assert.ThrowsAny<SyntityException>(action).Status;

    [Fact]
    public async Task AVersionIsSavedListedExportedRestoredAndDeleted()
    {
        World world = Join("Ann");
        Entity statue = world.CreateEntity("Statue");
        world.SaveVersion("Eröffnung");
        SpaceVersion saved = Assert.Single(await world.ListVersionsAsync());
        Assert.Equal((1u, "Eröffnung", VersionReason.Named), (saved.Id, saved.Name, saved.Reason));
        Assert.InRange((saved.Time - DateTimeOffset.Now).TotalMinutes, -1, 1);
        Assert.InRange(saved.Size, "Statue".Length, int.MaxValue);

        statue.Name = "Rubble";
        world.Flush();
        Assert.Contains("Statue", Engine.ExportSpace(Url, new ExportOptions { Version = saved }), StringComparison.Ordinal);
        await world.RestoreVersionAsync("Eröffnung");
        Assert.Equal("Statue", statue.Name);
        SpaceVersion replaced = world.ListVersions()[0];
        Assert.Equal(VersionReason.Restore, replaced.Reason);
        world.RestoreVersion(replaced.Id);
        Assert.Equal("Rubble", statue.Name);
        world.DeleteVersion(saved);
        Assert.Equal(Status.NotFound, Refusal(() => world.RestoreVersion(saved)));
        Assert.Throws<ArgumentException>(() => world.RestoreVersion(default));
    }

    [Fact]
    public void ADeletedSpaceEndsItsPeers()
    {
        World other = Join("Bob");
        Join("Ann").DeleteSpace();
        Assert.Equal(Status.NotFound, Refusal(() => other.Sync()));
        Assert.Equal(Status.NotFound, Refusal(() => Engine.ExportSpace(Url)));
    }
}
