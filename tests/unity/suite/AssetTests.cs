namespace Syntity.Tests;

public class AssetTests(Server server) : PlayTest(server)
{
    [Fact]
    public void AMissingAssetIsAWarningInTheConsole()
    {
        string absent = Asset.UriOf([1]);
        World peer = Peer();
        peer.CreateEntity(absent);
        peer.Flush();
        using Engine engine = Schemas.CreateEngine();
        engine.ExportSpace(Url);
        Logged(LogType.Warning, $"{absent} is missing");
    }
}
