using System.Text.Json.Nodes;

namespace Syntity.Tests;

public class ScenarioTests
{
    private static readonly string Folder = Paths.Source("tests/scenarios");

    public static TheoryData<string, string> Scenarios()
    {
        var scenarios = new TheoryData<string, string>();
        foreach (string file in Directory.GetFiles(Folder, "*.json").Select(path => Path.GetFileName(path)))
        {
            foreach (JsonNode? scenario in Read(file))
            {
                scenarios.Add(file, (string)scenario!["name"]!);
            }
        }

        return scenarios;
    }

    [Theory]
    [MemberData(nameof(Scenarios))]
    public void Passes(string file, string name)
    {
        using var runner = new ScenarioRunner();
        runner.Run(Read(file).Single(scenario => (string)scenario!["name"]! == name)!["steps"]);
    }

    [Theory]
    [InlineData("""[{"do": "juggle"}]""")]
    [InlineData("""[{"do": "juggle", "error": "argument"}]""")]
    [InlineData("""[{"do": "entities", "expect": ["?"]}]""")]
    [InlineData("""[{"do": "create", "name": "A", "error": "value"}]""")]
    [InlineData("""[{"do": "load", "scene": "{", "error": "scene", "message": "no such words"}]""")]
    public void TheRunnerFailsAWrongScenario(string steps)
    {
        using var runner = new ScenarioRunner();
        Assert.ThrowsAny<Exception>(() => runner.Run(JsonNode.Parse(steps)));
    }

    private static JsonArray Read(string file) => JsonNode.Parse(File.ReadAllText(Path.Combine(Folder, file)))!.AsArray();
}
