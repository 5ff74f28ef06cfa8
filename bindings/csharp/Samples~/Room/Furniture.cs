using System;
using UnityEngine;
using Numerics = System.Numerics;

namespace Syntity.Samples
{
    /// <summary>Furnishes an empty room. Ids derive from keys, so visitors who do this together make one room.</summary>
    internal static class Furniture
    {
        public static void Place(World world)
        {
            using Transaction transaction = world.BeginTransaction();
            Entity room = world.EnsureEntity("Room");
            foreach (Item item in JsonUtility.FromJson<Layout>(Text("layout")).shapes)
            {
                Entity entity = world.EnsureEntity(item.key, room);
                entity.EnsureComponent("Transform")["position"] = VectorOf(item.position);
                EntityComponent shape = entity.EnsureComponent("Shape");
                shape["kind"] = item.kind;
                shape["size"] = VectorOf(item.size);
                shape["color"] = VectorOf(item.color);
                shape["draggable"] = item.draggable;
            }

            Entity lamp = world.EnsureEntity("Lamp");
            float half = MathF.Sqrt(0.5f);
            lamp["Transform.rotation"] = new Numerics.Quaternion(-half, 0, 0, half);
            EntityComponent light = lamp.EnsureComponent("LightSource");
            light["kind"] = 1;
            light["color"] = new Numerics.Vector3(1, 0.72f, 0.42f);
            light["intensity"] = 30f;
            light["innerConeAngle"] = 30f;
            light["outerConeAngle"] = 65f;
            light["castsShadows"] = true;

            Entity button = world.EnsureEntity("Button");
            button.EnsureComponent("LightSwitch")["lamp"] = lamp.Id.ToString();
            button.EnsureComponent("Script")["scriptSource"] = Text("switch");
            transaction.Commit();
        }

        private static string Text(string name) => Resources.Load<TextAsset>("SyntityRoom/" + name).text;

        private static Numerics.Vector3 VectorOf(float[] lanes) => new Numerics.Vector3(lanes[0], lanes[1], lanes[2]);

        [Serializable]
        public sealed class Layout
        {
            public Item[] shapes = Array.Empty<Item>();
        }

        [Serializable]
        public sealed class Item
        {
            public string key = "";
            public int kind = 0;
            public float[] position = Array.Empty<float>();
            public float[] size = Array.Empty<float>();
            public float[] color = Array.Empty<float>();
            public bool draggable = false;
        }
    }
}
