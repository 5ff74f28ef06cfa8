// Prints the public API of an assembly, a line for each type and each member.
using System.Reflection;
using System.Text.RegularExpressions;
using PublicApiGenerator;

Assembly assembly = Assembly.LoadFrom(args[0]);
var options = new ApiGeneratorOptions { IncludeAssemblyAttributes = false };
foreach (Type type in assembly.GetExportedTypes())
{
    string source = Regex.Replace(type.GeneratePublicApi(options), @"\s+where ", " where ");
    foreach (string line in source.Split('\n', StringSplitOptions.TrimEntries))
    {
        // The base and the interfaces get lines of their own, so that one more is an addition.
        string member = Regex.Replace(line, @" \{ \}$|,$|(?<=(class|struct) [\w<>, ]+?)(?<! where \w+) : .*?(?= where |$)", "");
        if (member.Length > 1 && !Regex.IsMatch(member, @"^namespace |Finalize\(\)"))
        {
            Console.WriteLine($"{type}: {member}");
        }
    }

    foreach (Type? parent in type.IsEnum ? [] : type.GetInterfaces().Except(type.BaseType?.GetInterfaces() ?? []).Append(type.BaseType))
    {
        if (parent != null && parent != typeof(object) && parent != typeof(ValueType))
        {
            Console.WriteLine($"{type} is a {parent}");
        }
    }

    // Users implement an interface, so one more member would break them.
    if (type.IsInterface)
    {
        Console.WriteLine($"{type} has only {string.Join(", ", type.GetMethods().Where(each => each.IsAbstract).Select(each => each.Name).Order())}");
    }

    // Users' scenes and assets hold these by name.
    foreach (FieldInfo field in type.GetFields(BindingFlags.Instance | BindingFlags.NonPublic))
    {
        if (field.CustomAttributes.Any(attribute => attribute.AttributeType.Name == "SerializeField"))
        {
            Console.WriteLine($"{type} serializes {field.FieldType} {field.Name}");
        }
    }
}
