namespace Syntity.Tests;

/// <summary>Edits that meet on the server, where neither may be lost or count twice.</summary>
public class RaceTests(Server server) : ServerTest(server)
{
    [Fact]
    public void OneOfTwoTransactionsTakesACoin()
    {
        World alice = Join("Alice");
        AddAmp(alice);
        World bob = Join("Bob");
        foreach (World world in new[] { alice, bob })
        {
            using Transaction transaction = world.BeginTransaction();
            FindAmp(world).Component.Entity.Destroy();
            world.CreateEntity("Reward");
            transaction.Commit();
        }

        alice.Flush();
        Assert.Equal(Status.NotFound, Assert.Throws<SyntityException>(() => bob.Flush()).Status);
        Assert.Equal("Reward", Assert.Single(bob.Entities).Name);
    }

    [Fact]
    public void WhatAnEnsureWritesIsInitial()
    {
        World alice = Join("Alice");
        World bob = Join("Bob");
        alice.EnsureEntity("Amp").EnsureComponent<DistortionAudioEffect>(made => made.Gain = 1);
        alice.Flush();
        Entity amp = bob.EnsureEntity("Amp");
        var effect = amp.EnsureComponent<DistortionAudioEffect>(made => made.Gain = 0.5f);
        Assert.Equal(0.5f, effect.Gain);
        bob.Flush();
        amp.EnsureComponent("DistortionAudioEffect", made => made["gain"] = 0f);
        Assert.Equal(1, effect.Gain);
        Assert.Throws<ValidationException>(() => amp.EnsureComponent<DistortionAudioEffect>(made => made.Gain = 2, "second"));
        Assert.Single(amp.Components);
    }

    [Fact]
    public void ARefusedMoveKeepsTheSubtree()
    {
        using World source = Engine.CreateWorld();
        World target = Join("Target");
        Entity shelf = AddAmp(target).Component.Entity;
        World rival = Join("Rival");
        FindAmp(rival).Component.Entity.Destroy();
        rival.Flush();
        Entity root = source.CreateEntity("Root");
        root.MoveTo(target, shelf);
        Assert.Throws<SyntityException>(() => target.Flush());
        source.Flush();
        Assert.True(root.IsAlive);
    }

    [Fact]
    public async Task AFlushThatGivesUpOnAMoveFailsAndTheNextFinishesIt()
    {
        using var elsewhere = new Server();
        using World source = Engine.CreateWorld();
        using World target = Join("Target", url: elsewhere.NewSpace());
        Entity root = source.CreateEntity("Root");
        elsewhere.Kill();
        root.MoveTo(target);
        Assert.Equal(Status.Timeout, Assert.Throws<SyntityException>(() => source.Flush(TimeSpan.Zero)).Status);
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => source.FlushAsync(new CancellationToken(true)));
        elsewhere.Restart();
        source.Flush();
        Assert.False(root.IsAlive);
    }

    [Theory]
    [InlineData("Flush")]
    [InlineData("FlushAsync")]
    [InlineData("Dispose")]
    public async Task TheSourceOfAMoveWaitsForTheDestination(string ending)
    {
        string elsewhere = Server.NewSpace();
        World source = Join("Source");
        Entity root = source.CreateEntity("Root");
        root.MoveTo(Join("Target", url: elsewhere));
        Assert.True(root.IsAlive);
        if (ending == "FlushAsync")
        {
            await source.FlushAsync();
        }
        else if (ending == "Flush")
        {
            source.Flush();
        }
        else
        {
            source.Dispose();
        }

        Assert.Empty(Join("Witness").Entities);
        Assert.NotNull(Join("Witness", url: elsewhere).FindEntity("Root"));
    }
}
