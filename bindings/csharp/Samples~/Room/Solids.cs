using UnityEngine;

namespace Syntity.Samples
{
    internal static class Solids
    {
        /// <summary>Adds a primitive whose collider is its mesh. Unity gives a cylinder a capsule, which for a rug is a ball.</summary>
        public static GameObject Add(PrimitiveType kind, Transform parent)
        {
            GameObject solid = GameObject.CreatePrimitive(kind);
            solid.transform.SetParent(parent, false);
            Object.Destroy(solid.GetComponent<Collider>());
            solid.AddComponent<MeshCollider>();
            return solid;
        }
    }
}
