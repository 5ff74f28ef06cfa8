using System.Globalization;

namespace Syntity.Tests;

public class ValueTests : WorldTest
{
    [Fact]
    public void TypedAccessorsCarryEveryType()
    {
        EntityComponent all = Add("Everything");
        var tags = new Dictionary<string, string> { ["🎸"] = "é", [""] = "" };
        all.SetBool("flag", false);
        all.SetInt("count", long.MinValue);
        all.SetFloat("amount", float.Epsilon);
        all.SetString("label", "aé€🎸");
        all.SetVector2("size", new Vector2(5, 6));
        all.SetVector3("offset", new Vector3(7, 8, 9));
        all.SetVector4("tint", new Vector4(4, 3, 2, 1));
        all.SetMap("tags", tags);

        Assert.False(all.GetBool(0));
        Assert.Equal(long.MinValue, all.GetInt(1));
        Assert.Equal(float.Epsilon, all.GetFloat(2));
        Assert.Equal("aé€🎸", all.GetString(3));
        Assert.Equal(new Vector2(5, 6), all.GetVector2(4));
        Assert.Equal(new Vector3(7, 8, 9), all.GetVector3(5));
        Assert.Equal(new Quaternion(4, 3, 2, 1), all.GetQuaternion(6));
        Assert.Equal(tags, all.GetMap(64510));

        all.SetQuaternion("tint", Quaternion.Identity);
        Assert.Equal(Vector4.UnitW, all.GetVector4("tint"));
    }

    [Fact]
    public void AGetterOfTheWrongTypeThrows()
    {
        EntityComponent all = Add("Everything");
        Refused(Status.Type, () => all.GetInt("label"), "label");
        Refused(Status.Type, () => all.GetVector4("offset"), "offset");
        Refused(Status.Type, () => all.GetMap("label"), "label");
        Refused(Status.NotFound, () => all.GetInt(-1));
        Assert.Throws<InvalidCastException>(() => (float)all["label"]);
    }

    [Fact]
    public void ARefusalIsAValidationExceptionInTheLibrarysWords()
    {
        EntityComponent effect = Add("DistortionAudioEffect");
        Assert.IsType<ValidationException>(Refused(Status.Range, () => effect["gain"] = 2, "DistortionAudioEffect", "gain", "2"));
        Assert.Equal(0.25, effect["gain"]);
    }

    [Theory]
    [InlineData(63)]
    [InlineData(64)]
    [InlineData(65)]
    [InlineData(1 << 20)]
    public void TextSurvivesOnEitherSideOfTheStackBuffer(int length)
    {
        EntityComponent all = Add("Everything");
        string text = new('€', length);
        all["label"] = text;
        Assert.Equal(text, all.GetString("label"));
    }

    [Fact]
    public void EveryCodePointSurvives()
    {
        EntityComponent all = Add("Everything");
        foreach (int[] codes in Enumerable.Range(1, 0x10FFFF).Where(code => code is < 0xD800 or > 0xDFFF).Chunk(0x10000))
        {
            string text = string.Concat(codes.Select(char.ConvertFromUtf32));
            all["label"] = text;
            Assert.Equal(text, all.GetString("label"));
        }
    }

    [Fact]
    public void SpoiltTextIsRefusedAndNeverRepaired()
    {
        EntityComponent all = Add("Everything");
        foreach (string text in new[] { "a\0b", "\ud83c", "\udfb8", "\udfb8\ud83c", "\ud83cx", new string('x', 500) + "\ud83c" })
        {
            Refused(Status.Value, () => all["label"] = text);
            Refused(Status.Value, () => all["tags"] = new Dictionary<string, string> { [text] = "" });
            Refused(Status.Value, () => all["tags"] = new Dictionary<string, string> { ["key"] = text });
            Refused(Status.Value, () => World.CreateEntity(text));
            Assert.Null(World.FindEntity(text));
        }

        Refused(Status.Value, () => all["tags"] = new Dictionary<string, string> { ["a"] = "b\0c\0d" });
        Assert.Equal("plain {a: b}", $"{all["label"]} {all["tags"]}");
    }

    [Fact]
    public void NullIsRefusedAsAValue()
    {
        EntityComponent all = Add("Everything");
        Refused(Status.Type, () => all.SetString("label", null!), "label", "null");
        Refused(Status.Type, () => all.SetMap("tags", null!), "null");
        Refused(Status.Type, () => all["tags"] = new Dictionary<string, string> { ["a"] = null! }, "null");
        Refused(Status.Type, () => all["label"] = (string?)null, "null");
        Refused(Status.Type, () => all["count"] = default, "null");
    }

    [Fact]
    public void AMapIsACopy()
    {
        EntityComponent all = Add("Everything");
        all.GetMap("tags").Clear();
        Assert.Equal("b", all["tags"].AsMap()["a"]);
    }

    [Fact]
    public void ValuesCompareByTypeAndContent()
    {
        PropertyValue[] values =
        [
            default, true, false, 1, 1f, "1", Vector2.UnitX, Vector3.UnitX, Vector4.UnitX,
            new Dictionary<string, string>(), new Dictionary<string, string> { ["a"] = "b" }, new Dictionary<string, string> { ["a"] = "c" },
        ];
        Assert.All(values, value => Assert.Single(values, other => other == value));
        Assert.Single(new HashSet<PropertyValue> { 0.1, 0.1f });
        Assert.Single(new HashSet<PropertyValue> { values[^2], Add("Everything")["tags"] });
    }

    [Fact]
    public void ValuesPrintAlikeInEveryCulture()
    {
        var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo before = CultureInfo.CurrentCulture;
        CultureInfo.CurrentCulture = commas;
        string printed = ((PropertyValue)new Vector2(0.5f, 1.5f)).ToString();
        CultureInfo.CurrentCulture = before;
        Assert.Equal("[0.5, 1.5]", printed);
    }
}
