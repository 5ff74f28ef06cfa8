using UnityEngine;

namespace Syntity.Samples
{
    /// <summary>Draws a visitor, who stands on its position and faces -Z, with its name above.</summary>
    public sealed class AvatarView : MonoBehaviour
    {
        private Renderer? _body;

        private EntityComponent? Look =>
            GetComponent<SyntityEntity>() is { IsBound: true } shared ? shared.Entity.GetComponent("UserAvatar") : null;

        private void Awake()
        {
            _body = AddPart(PrimitiveType.Capsule, new Vector3(0, 0.55f, 0), new Vector3(0.56f, 0.53f, 0.56f));
            AddPart(PrimitiveType.Sphere, new Vector3(0, 1.38f, 0), new Vector3(0.54f, 0.54f, 0.54f));
            AddPart(PrimitiveType.Sphere, new Vector3(0, 1.41f, -0.14f), new Vector3(0.44f, 0.26f, 0.32f))
                .material.color = new Color(0.08f, 0.09f, 0.12f);
        }

        private void Update()
        {
            if (Look is EntityComponent look && _body != null)
            {
                _body.material.color = look.GetVector3("color").ToUnityColor();
            }
        }

        private void OnGUI()
        {
            Vector3 point = Camera.main.WorldToScreenPoint(transform.position + new Vector3(0, 2, 0));
            if (Look is EntityComponent look && point.z > 0)
            {
                // Another visitor chose the name, so it must not be read as tags.
                var style = new GUIStyle(GUI.skin.label) { alignment = TextAnchor.MiddleCenter, richText = false };
                GUI.Label(new Rect(point.x - 100, Screen.height - point.y - 12, 200, 24), look.GetString("displayName"), style);
            }
        }

        private Renderer AddPart(PrimitiveType kind, Vector3 position, Vector3 scale)
        {
            GameObject part = Solids.Add(kind, transform);
            part.transform.localPosition = position;
            part.transform.localScale = scale;
            return part.GetComponent<Renderer>();
        }
    }
}
