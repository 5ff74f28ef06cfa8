using System;
using UnityEngine;

namespace Syntity.Samples
{
    /// <summary>This peer's avatar and mouse. It only moves Transforms, and Syntity shares them.</summary>
    public sealed class Visitor : MonoBehaviour
    {
        private const float MetresPerSecond = 2.5f;
        private const float Reach = 3.6f;

        private Vector3 _goal;
        private SyntityEntity? _carried;
        private Vector3 _grip;

        private static Vector3 InRoom(Vector3 point, float height) =>
            new Vector3(Math.Clamp(point.x, -Reach, Reach), height, Math.Clamp(point.z, -Reach, Reach));

        private void Awake() => _goal = transform.position;

        private void Update()
        {
            Ray ray = Camera.main.ScreenPointToRay(Input.mousePosition);
            if (Input.GetMouseButtonDown(0) && Physics.Raycast(ray, out RaycastHit hit))
            {
                Press(hit.collider.GetComponentInParent<SyntityEntity>(), hit.point);
            }

            if (_carried != null && !Input.GetMouseButton(0))
            {
                _ = _carried.ReleaseAsync();
                _carried = null;
            }
            else if (_carried != null && _carried.HasAuthority)
            {
                Carry(_carried.transform, ray);
            }

            Walk();
        }

        private void Press(SyntityEntity target, Vector3 point)
        {
            Entity? entity = target != null && target.IsBound ? target.Entity : default(Entity?);
            if (entity?.GetComponent("LightSwitch") != null)
            {
                entity.Value.PostMessage("entityClick");
            }
            else if (entity?.GetComponent("Shape")?.GetBool("draggable") == true)
            {
                _carried = target;
                _grip = point - target!.transform.position;
                _ = target.ClaimAsync();
            }
            else
            {
                _goal = InRoom(point, 0);
            }
        }

        // The gripped point stays under the mouse, at its height.
        private void Carry(Transform carried, Ray ray)
        {
            float distance = (carried.position.y + _grip.y - ray.origin.y) / ray.direction.y;
            if (distance > 0 && float.IsFinite(distance))
            {
                carried.position = InRoom(ray.GetPoint(distance) - _grip, carried.position.y);
            }
        }

        private void Walk()
        {
            Vector3 behind = transform.position - _goal;
            if (behind.magnitude > 0.01f)
            {
                transform.rotation = Quaternion.LookRotation(behind);
                transform.position = Vector3.MoveTowards(transform.position, _goal, MetresPerSecond * Time.deltaTime);
            }
        }
    }
}
