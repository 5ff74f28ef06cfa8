namespace UnityEngine;

public enum TouchPhase { Began, Moved, Stationary, Ended, Canceled }

public struct Touch
{
    public int fingerId { get; set; }

    public Vector2 position { get; set; }

    public TouchPhase phase { get; set; }
}

/// <summary>As in Unity, fingers also act as the mouse, at their average.</summary>
public class Input
{
    public static Vector3 mousePosition => touchCount == 0
        ? Mouse
        : new Vector3(Touches.Average(touch => touch.position.x), Touches.Average(touch => touch.position.y), 0);

    public static int touchCount => Touches.Length;

    internal static Touch[] Touches { get; set; } = [];

    internal static Vector2 Mouse { get; set; }

    internal static bool IsPressed { get; set; }

    internal static bool WasPressed { get; set; }

    public static Touch GetTouch(int index) => Touches[index];

    public static bool GetMouseButton(int button) => button == 0 && (IsPressed || touchCount > 0);

    public static bool GetMouseButtonDown(int button) => GetMouseButton(button) && !WasPressed;
}
