using UnityEngine;

namespace Syntity.Samples
{
    /// <summary>Joins the room. This sets up in code what you would set up in the Inspector.</summary>
    public sealed class Room : MonoBehaviour
    {
        [SerializeField]
        private string _url = "ws://127.0.0.1:7420/room";

        private SyntitySpace? _space;

        public string Url { get => _url; set => _url = value; }

        private static void Enter(SyntitySpace space)
        {
            if (space.World.FindEntity("Room") == null)
            {
                Furniture.Place(space.World);
            }

            Entity avatar = space.World.CreateEntity(space.PeerName, lifetime: Lifetime.Session);
            avatar.AddComponent("Transform")["position"] = new Vector3(-2, 0, 0).ToSyntityPosition();
            EntityComponent look = avatar.AddComponent("UserAvatar");
            look["displayName"] = space.PeerName;
            look["color"] = new Color(0.3f, 0.6f, 1).ToSyntityRgb();
            space.Find(avatar)!.gameObject.AddComponent<Visitor>();
        }

        private void Start()
        {
            Camera.main.transform.position = new Vector3(-7, 6, 7);
            Camera.main.transform.LookAt(new Vector3(0, 0.5f, 0));

            var schemas = ScriptableObject.CreateInstance<SchemaSet>();
            schemas.Documents.Add(Resources.Load<TextAsset>("SyntityRoom/schema"));

            // A space joins as soon as it is active, so its settings come first.
            SyntitySpace space = AddInactive<SyntitySpace>();
            space.Url = _url;
            space.Schemas = schemas;
            space.Prefabs.Add(new PrefabEntry { ComponentType = "Shape", Prefab = AddInactive<ShapeView>().gameObject });
            space.Prefabs.Add(new PrefabEntry { ComponentType = "UserAvatar", Prefab = AddInactive<AvatarView>().gameObject });
            space.Joined += Enter;
            space.gameObject.SetActive(true);
            _space = space;
        }

        // A script reload drops event handlers, and calls this again but not Start.
        private void OnEnable()
        {
            if (_space != null)
            {
                _space.Joined -= Enter;
                _space.Joined += Enter;
            }
        }

        private T AddInactive<T>() where T : Component
        {
            var child = new GameObject(typeof(T).Name);
            child.SetActive(false);
            child.transform.SetParent(transform, false);
            return child.AddComponent<T>();
        }
    }
}
