using UnityEngine;

namespace Syntity.Samples
{
    /// <summary>Draws an entity's Shape, and its LightSource if it has one.</summary>
    public sealed class ShapeView : MonoBehaviour
    {
        private static readonly PrimitiveType[] Kinds = { PrimitiveType.Cube, PrimitiveType.Sphere, PrimitiveType.Cylinder };

        private GameObject? _solid;
        private long _kind;
        private Light? _light;

        /// <summary>Whether a point is in the box around its solid.</summary>
        public bool Contains(Vector3 point) => _solid != null && _solid.GetComponent<Renderer>().bounds.Contains(point);

        private void Awake()
        {
            SyntityEntity shared = GetComponent<SyntityEntity>();
            shared.EventReceived += happened =>
            {
                if (happened.Type?.Name is "Shape" or "LightSource")
                {
                    Draw(shared.Entity);
                }
            };
            Draw(shared.Entity);
        }

        private void Draw(Entity entity)
        {
            if (entity.GetComponent("Shape") is EntityComponent shape)
            {
                DrawSolid(shape);
            }

            if (entity.GetComponent("LightSource") is EntityComponent source)
            {
                DrawLight(source);
            }
            else if (_light != null)
            {
                _light.enabled = false;
            }
        }

        private void DrawSolid(EntityComponent shape)
        {
            long kind = shape.GetInt("kind") is var known and >= 0 and <= 2 ? known : 0;
            if (_solid == null || kind != _kind)
            {
                Destroy(_solid);
                _kind = kind;
                _solid = Solids.Add(Kinds[kind], transform);
            }

            // Unity's cylinder is two metres high.
            Vector3 size = shape.GetVector3("size").ToUnityVector();
            _solid.transform.localScale = Kinds[kind] == PrimitiveType.Cylinder ? new Vector3(size.x, size.y / 2, size.z) : size;
            _solid.GetComponent<Renderer>().material.color = shape.GetVector3("color").ToUnityColor();
        }

        private void DrawLight(EntityComponent source)
        {
            if (_light == null)
            {
                // A space's lights shine along -Z, as glTF's do, and Unity's along +Z.
                _light = new GameObject("Light").AddComponent<Light>();
                _light.transform.SetParent(transform, false);
                _light.transform.localRotation = new Quaternion(0, 1, 0, 0);
            }

            _light.enabled = source.GetBool("enabled");
            _light.type = source.GetInt("kind") switch { 1 => LightType.Spot, 2 => LightType.Directional, _ => LightType.Point };
            _light.color = source.GetVector3("color").ToUnityColor();
            _light.spotAngle = 2 * source.GetFloat("outerConeAngle");

            // Only HDRP counts in candela.
            _light.intensity = source.GetFloat("intensity") / 10;
        }
    }
}
