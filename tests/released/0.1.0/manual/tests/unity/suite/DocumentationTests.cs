using System.Text.RegularExpressions;

namespace Syntity.Tests;

public class Dimmer : MonoBehaviour
{
    private void Update()
    {
        var shared = GetComponent<SyntityEntity>();
        if (shared.IsBound && shared.Entity.TryGetComponent("LightSource", out EntityComponent source))
        {
            GetComponent<Light>().color = source.GetVector3("color").ToUnityColor();
        }
    }

    public void Paint(Color color) =>
        GetComponent<SyntityEntity>().Entity.EnsureComponent("LightSource").SetProperty("color", color.ToSyntityRgb());
}

/// <summary>Runs the examples of docs/unity.md.</summary>
public class DocumentationTests(Server server) : PlayTest(server)
{
    [Fact]
    public void EveryExampleIsInTheTests()
    {
        static string Flat(string code) => Regex.Replace(code.Replace("using Syntity;\nusing UnityEngine;", ""), @"\s+", " ");
        string tests = Flat(File.ReadAllText(Paths.Source("tests/unity/suite/DocumentationTests.cs")));
        MatchCollection examples = Regex.Matches(File.ReadAllText(Paths.Source("docs/unity.md")), "```csharp(.*?)```", RegexOptions.Singleline);
        Assert.NotEmpty(examples);
        Assert.All(examples, example => Assert.Contains(Flat(example.Groups[1].Value), tests));
    }

    [Fact]
    public void TheDimmerFollowsItsComponent()
    {
        var lamp = Add<SyntityEntity>("Lamp");
        Light light = lamp.gameObject.AddComponent<Light>();
        Dimmer dimmer = lamp.gameObject.AddComponent<Dimmer>();
        Join();
        dimmer.Paint(new Color(1, 0.5f, 0));
        Frame();
        Assert.Equal(0.5, light.color.g, 1e-4);
    }

    [Fact]
    public void ABallIsSpawnedAndLifted()
    {
        SyntitySpace space = Join(new PrefabEntry { Name = "Ball", Prefab = Prefab() });
        async Task Example()
        {
            SyntityEntity ball = space.Spawn("Ball", new Vector3(0, 1, 0), Quaternion.identity);
            if (await ball.ClaimAsync()) // false if another peer has it
            {
                ball.transform.position = new Vector3(0, 2, 0);
                await ball.ReleaseAsync();
            }
        }

        Await(Example());
        Assert.Equal(new(0, 2, 0), PositionOf(Peer().FindEntity("Ball")!.Value));
    }
}
