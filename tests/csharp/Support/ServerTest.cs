namespace Syntity.Tests;

/// <summary>Gives each test a space of its own on its class's server.</summary>
[Trait("Needs", "Server")]
public abstract class ServerTest(Server server) : IClassFixture<Server>, IDisposable
{
    protected static readonly Engine Engine = new(Schema.FromFile(Paths.TestSchema), Schema.FromFile(Paths.Effects));

    private readonly List<World> _worlds = [];

    protected Server Server { get; } = server;

    protected string Url { get; } = server.NewSpace();

    public void Dispose() => _worlds.ForEach(world => world.Dispose());

    protected World Join(string name, ConnectOptions? options = null, string? url = null)
    {
        World world = Engine.CreateWorld();
        _worlds.Add(world);
        world.RecordEvents();
        options ??= new ConnectOptions();
        options.Name = name;
        world.Connect(url ?? Url, options);
        return world;
    }

    protected static DistortionAudioEffect AddAmp(World world)
    {
        var effect = world.CreateEntity("Amp").AddComponent<DistortionAudioEffect>();
        world.Flush();
        return effect;
    }

    protected static DistortionAudioEffect FindAmp(World world) =>
        world.FindEntity("Amp")!.Value.GetComponent<DistortionAudioEffect>()!.Value;
}
