using Numerics = System.Numerics;

namespace UnityEngine;

public class Collider : Component;

public class MeshCollider : Collider;

internal sealed class BoxCollider : Collider;

internal sealed class SphereCollider : Collider;

internal sealed class CapsuleCollider : Collider;

public struct RaycastHit
{
    public Collider collider { get; internal set; }

    public Vector3 point { get; set; }

    public Vector3 normal { get; set; }

    public float distance { get; set; }
}

/// <summary>Each collider is the box around its mesh. As in Unity, a ray misses one that it starts in.</summary>
public class Physics
{
    public static RaycastHit[] RaycastAll(Ray ray) =>
    [
        .. Player.Objects.Where(member => member.activeInHierarchy)
            .SelectMany(member => member.Components.OfType<Collider>())
            .Select(collider => Cast(ray, collider))
            .Where(hit => hit.collider != null),
    ];

    private static RaycastHit Cast(Ray ray, Collider collider)
    {
        Bounds box = collider.GetComponent<MeshFilter>().Bounds;
        (Numerics.Vector3 origin, Numerics.Vector3 direction) = (ray.origin.Lanes, ray.direction.Lanes);
        (Numerics.Vector3 low, Numerics.Vector3 high) = ((box.Min - origin) / direction, (box.Max - origin) / direction);
        (Numerics.Vector3 near, Numerics.Vector3 far) = (Numerics.Vector3.Min(low, high), Numerics.Vector3.Max(low, high));
        float entry = Math.Max(near.X, Math.Max(near.Y, near.Z));
        float Facing(float lane, float along) => lane == entry ? -Math.Sign(along) : 0;
        return entry >= 0 && entry <= Math.Min(far.X, Math.Min(far.Y, far.Z))
            ? new RaycastHit
            {
                collider = collider,
                distance = entry,
                point = ray.GetPoint(entry),
                normal = new Vector3(Facing(near.X, direction.X), Facing(near.Y, direction.Y), Facing(near.Z, direction.Z)),
            }
            : default;
    }
}
