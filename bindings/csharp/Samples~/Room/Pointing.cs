using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Syntity.Samples
{
    /// <summary>What is under a point of the screen, and where a carried thing would stand.</summary>
    internal static class Pointing
    {
        // Half the width of a fingertip.
        private static float Reach => 22 * Math.Max(1, Screen.dpi / 160);

        public static bool IsLevel(RaycastHit hit) => hit.normal.y > 0.9f;

        public static bool IsDraggable(SyntityEntity shape) => shape.Entity.GetComponent("Shape")?.GetBool("draggable") == true;

        public static SyntityEntity ShapeOf(RaycastHit hit) => hit.collider.GetComponentInParent<SyntityEntity>();

        public static RaycastHit? HitUnder(Vector2 pointer, SyntityEntity? except = null) =>
            FirstHit(Camera.main.ScreenPointToRay(pointer), except);

        /// <summary>A button is small on a phone, so a press beside it counts, unless it is on a thing to carry.</summary>
        public static SyntityEntity? ButtonUnder(Vector2 pointer, SyntitySpace space)
        {
            if (HitUnder(pointer) is RaycastHit hit && ShapeOf(hit) is var shape && (IsButton(shape) || IsDraggable(shape)))
            {
                return IsButton(shape) ? shape : null;
            }

            return Shapes(space).FirstOrDefault(candidate =>
                IsButton(candidate) && Vector2.Distance(Camera.main.WorldToScreenPoint(candidate.transform.position), pointer) <= Reach);
        }

        /// <summary>The centre of a thing on the level surface under the pointer, or at the foot of a steep one, and never inside a solid.</summary>
        public static Vector3? PlaceUnder(Vector2 pointer, SyntityEntity thing)
        {
            Vector3 size = thing.Entity.GetComponent("Shape")?.GetVector3("size").ToUnityVector() ?? default;
            RaycastHit? hit = HitUnder(pointer, thing);
            if (hit is RaycastHit steep && !IsLevel(steep))
            {
                Vector3 clearance = new Vector3(steep.normal.x, 0, steep.normal.z).normalized * (Math.Max(size.x, size.z) / 2);
                hit = FirstHit(new Ray(steep.point + clearance, Vector3.down), thing);
            }

            if (hit is not RaycastHit ground || !IsLevel(ground))
            {
                return null;
            }

            Vector3 centre = ground.point + new Vector3(0, size.y / 2, 0);
            bool isInside = Shapes(thing.Space!).Any(shape => shape != thing && shape.GetComponent<ShapeView>().Contains(centre));
            return isInside ? default(Vector3?) : centre;
        }

        private static bool IsButton(SyntityEntity shape) => shape.Entity.GetComponent("LightSwitch") != null;

        private static bool IsShape(SyntityEntity? shown) => shown != null && shown.IsBound && shown.GetComponent<ShapeView>() != null;

        private static IEnumerable<SyntityEntity> Shapes(SyntitySpace space) =>
            space.World.Entities.ToList().Select(space.Find).Where(IsShape)!;

        // Unity gives the hits in no order.
        private static RaycastHit? FirstHit(Ray ray, SyntityEntity? except) => Physics.RaycastAll(ray)
            .Where(hit => IsShape(ShapeOf(hit)) && ShapeOf(hit) != except)
            .OrderBy(hit => hit.distance)
            .Select(hit => (RaycastHit?)hit)
            .FirstOrDefault();
    }
}
