namespace UnityEngine;

public enum PrimitiveType { Sphere, Capsule, Cylinder, Cube }

public enum LightType { Spot, Directional, Point }

public enum TextAnchor { MiddleCenter = 4 }

public class Material : Object
{
    public Color color { get; set; }
}

public class Renderer : Component
{
    public Material material { get; } = new();
}

public sealed class Light : Behaviour
{
    public LightType type { get; set; }

    public Color color { get; set; }

    public float intensity { get; set; }

    public float spotAngle { get; set; }
}

/// <summary>Looks straight down, with a pixel for each metre.</summary>
public sealed class Camera : Behaviour
{
    public static Camera main => Player.Objects.Select(member => member.GetComponent<Camera>()).FirstOrDefault(camera => camera != null);

    public Ray ScreenPointToRay(Vector3 pos) => new(new Vector3(pos.x, 10, pos.y), new Vector3(0, -1, 0));

    public Vector3 WorldToScreenPoint(Vector3 position) => new(position.x, position.z, 10 - position.y);
}

public sealed class Screen
{
    public static int height => 600;
}

public class Input
{
    public static Vector3 mousePosition { get; internal set; }

    internal static bool IsPressed { get; set; }

    internal static bool WasPressed { get; set; }

    public static bool GetMouseButton(int button) => button == 0 && IsPressed;

    public static bool GetMouseButtonDown(int button) => GetMouseButton(button) && !WasPressed;
}

public class Collider : Component;

public class MeshCollider : Collider;

// The parts of a primitive, which only link.xml names.
internal sealed class MeshFilter : Component;

internal sealed class MeshRenderer : Renderer;

internal sealed class BoxCollider : Collider;

internal sealed class SphereCollider : Collider;

internal sealed class CapsuleCollider : Collider;

public struct RaycastHit
{
    public Collider collider { get; internal set; }

    public Vector3 point { get; set; }
}

public class Physics
{
    /// <summary>What a test says is under the mouse.</summary>
    internal static RaycastHit Hit { get; set; }

    public static bool Raycast(Ray ray, out RaycastHit hitInfo) => (hitInfo = Hit).collider != null;
}

public class GUIContent(string text, string tooltip)
{
    public GUIContent(string text) : this(text, "")
    {
    }

    public string text { get; } = text;

    internal string tooltip { get; } = tooltip;
}

public sealed class GUIStyle()
{
    public GUIStyle(GUIStyle other) : this() => (alignment, richText) = (other.alignment, other.richText);

    public TextAnchor alignment { get; set; }

    public bool richText { get; set; } = true;
}

public sealed class GUISkin : ScriptableObject
{
    public GUIStyle label { get; } = new();
}

public class GUI
{
    public static GUISkin skin { get; } = new();

    internal static List<(string Text, bool IsRich)> Labels { get; } = [];

    public static void Label(Rect position, string text, GUIStyle style) => Labels.Add((text, style.richText));
}

public sealed class GUILayoutOption;

public class GUILayout
{
    public static GUILayoutOption ExpandWidth(bool expand) => new();

    public static bool Button(GUIContent content, params GUILayoutOption[] options) =>
        UnityEditor.Screenplay.Draw("Button", $"{content.text} {content.tooltip}", false);
}
