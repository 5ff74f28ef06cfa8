namespace Syntity.Tests;

/// <summary>Gives each test an offline world with the scenarios' types and the sample's effect.</summary>
public abstract class WorldTest : IDisposable
{
    protected static readonly Engine Engine = new(Schema.FromFile(Paths.TestSchema), Schema.FromFile(Paths.Effects));

    protected World World { get; } = Engine.CreateWorld();

    public void Dispose() => World.Dispose();

    /// <summary>Adds a component to a new entity that is named after the type.</summary>
    protected EntityComponent Add(string type) => World.CreateEntity(type).AddComponent(type);
}
