using Numerics = System.Numerics;

namespace UnityEngine;

public struct Vector2(float x, float y)
{
    public float x = x, y = y;

    public static implicit operator Vector2(Vector3 v) => new(v.x, v.y);

    public static implicit operator Vector3(Vector2 v) => new(v.x, v.y, 0);

    public static float Distance(Vector2 a, Vector2 b) => ((Vector3)a - (Vector3)b).magnitude;
}

public struct Vector3(float x, float y, float z)
{
    public float x = x, y = y, z = z;

    public static Vector3 down => new(0, -1, 0);

    public readonly float magnitude => Lanes.Length();

    public readonly Vector3 normalized => magnitude > 1e-5f ? this * (1 / magnitude) : default;

    internal readonly Numerics.Vector3 Lanes => new(x, y, z);

    public static Vector3 operator +(Vector3 a, Vector3 b) => Of(a.Lanes + b.Lanes);

    public static Vector3 operator -(Vector3 a, Vector3 b) => Of(a.Lanes - b.Lanes);

    public static Vector3 operator *(Vector3 a, float d) => Of(a.Lanes * d);

    public static Vector3 MoveTowards(Vector3 current, Vector3 target, float maxDistanceDelta) =>
        (target - current).magnitude <= maxDistanceDelta
            ? target
            : current + Of(Numerics.Vector3.Normalize((target - current).Lanes) * maxDistanceDelta);

    internal static Vector3 Of(Numerics.Vector3 lanes) => new(lanes.X, lanes.Y, lanes.Z);
}

public struct Vector4(float x, float y, float z, float w)
{
    public float x = x, y = y, z = z, w = w;
}

public struct Quaternion(float x, float y, float z, float w)
{
    public float x = x, y = y, z = z, w = w;

    public static Quaternion identity => new(0, 0, 0, 1);

    internal readonly Numerics.Quaternion Lanes => new(x, y, z, w);

    public static Quaternion LookRotation(Vector3 forward)
    {
        var unit = Numerics.Vector3.Normalize(forward.Lanes);
        return Of(Numerics.Quaternion.CreateFromYawPitchRoll(MathF.Atan2(unit.X, unit.Z), -MathF.Asin(unit.Y), 0));
    }

    internal static Quaternion Of(Numerics.Quaternion lanes) => new(lanes.X, lanes.Y, lanes.Z, lanes.W);
}

public struct Color(float r, float g, float b, float a)
{
    public float r = r, g = g, b = b, a = a;

    public Color(float r, float g, float b) : this(r, g, b, 1)
    {
    }

    public readonly Color linear => new(ToLinear(r), ToLinear(g), ToLinear(b), a);

    public readonly Color gamma => new(ToGamma(r), ToGamma(g), ToGamma(b), a);

    private static float ToLinear(float value) => value <= 0.04045f ? value / 12.92f : MathF.Pow((value + 0.055f) / 1.055f, 2.4f);

    private static float ToGamma(float value) => value <= 0.0031308f ? value * 12.92f : (1.055f * MathF.Pow(value, 1 / 2.4f)) - 0.055f;
}

public struct Ray(Vector3 origin, Vector3 direction)
{
    public Vector3 origin { get; } = origin;

    public Vector3 direction { get; } = Vector3.Of(Numerics.Vector3.Normalize(direction.Lanes));

    public readonly Vector3 GetPoint(float distance) => origin + Vector3.Of(direction.Lanes * distance);
}

public struct Bounds
{
    internal Numerics.Vector3 Min, Max;

    public readonly bool Contains(Vector3 point) => Numerics.Vector3.Clamp(point.Lanes, Min, Max) == point.Lanes;
}

public struct Rect
{
    public Rect(float x, float y, float width, float height)
    {
    }
}
