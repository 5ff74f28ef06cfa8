using System.Collections.Generic;
using UnityEngine;

namespace Syntity
{
    /// <summary>Keeps the GameObjects of a scene in step with the entities of a world.</summary>
    /// <remarks>Waking or moving a GameObject runs the application's code, which may call back into this.</remarks>
    internal sealed class SceneMirror
    {
        private readonly SyntitySpace _space;
        private readonly World _world;
        private readonly Interpolator _interpolator;
        private readonly Dictionary<EntityUid, EntityView> _views = new Dictionary<EntityUid, EntityView>();
        private readonly List<EntityView> _visited = new List<EntityView>();
        private readonly HashSet<EntityUid> _changed = new HashSet<EntityUid>();

        // A copy made under this inactive object does not wake until it has its entity.
        private readonly GameObject _nursery = new GameObject("Syntity") { hideFlags = HideFlags.HideInHierarchy };

        public SceneMirror(SyntitySpace space, World world)
        {
            _space = space;
            _world = world;
            _interpolator = new Interpolator(world);
            Prefabs = new PrefabRegistry(space.Prefabs, world, space);
            _nursery.SetActive(false);
            _nursery.transform.SetParent(space.transform, false);
        }

        public PrefabRegistry Prefabs { get; }

        public EntityView? ViewOf(EntityUid id) => _views.TryGetValue(id, out EntityView view) && view.Behaviour != null ? view : null;

        /// <summary>Writes what was done to the GameObjects.</summary>
        public void Send()
        {
            foreach (EntityView view in Visit())
            {
                if (view.Behaviour == null)
                {
                    Forget(view);
                }
                else if (view.Behaviour.isActiveAndEnabled && view.Entity.IsAlive)
                {
                    view.Send();
                }
            }
        }

        public void Notice(in WorldEvent happened)
        {
            // What moving authority restates is not new.
            if (happened.Cause == EventCause.Authority)
            {
                return;
            }

            switch (happened.Kind)
            {
                case EventKind.Overflow:
                    NoticeEverything();
                    return;
                case EventKind.ComponentAdded or EventKind.ComponentRemoved:
                case EventKind.EntityCreated or EventKind.ParentChanged or EventKind.NameChanged:
                case EventKind.PropertyChanged when happened.TypeId == PrefabRegistry.ReferenceType:
                    _changed.Add(happened.EntityId);
                    break;
            }

            if (happened.TypeId == PoseSync.TransformType &&
                happened.Kind is EventKind.ComponentAdded or EventKind.ComponentRemoved or EventKind.PropertyChanged)
            {
                ViewOf(happened.EntityId)?.Pose.Notice(happened);
            }
        }

        /// <summary>Acts on what was noticed, and shows the poses of <paramref name="delay"/> seconds ago.</summary>
        public void Show(double delay)
        {
            _interpolator.Delay = delay > 0 ? delay : 0;
            double time = _interpolator.Time;

            Prefabs.AddRetyped(_changed);

            // Survivors go to their new parents before the old ones are destroyed.
            foreach (EntityUid id in _changed)
            {
                if (_world.FindEntity(id) is Entity entity)
                {
                    Refresh(entity);
                }
            }

            _changed.Clear();
            foreach (EntityView view in Visit())
            {
                if (view.Behaviour == null || view.Behaviour.View != view)
                {
                    continue;
                }

                if (!view.Entity.IsAlive)
                {
                    Retire(view);
                }
                else if (view.Behaviour.isActiveAndEnabled)
                {
                    view.Show(time);
                }
            }
        }

        /// <summary>Gives the entity the GameObject that it should have, if any, and one to each ancestor.</summary>
        public EntityView? Refresh(Entity entity)
        {
            EntityUid id = entity.Id;
            if (ViewOf(id) == null && !_space.Hidden.ContainsKey(id) && Prefabs.Choose(entity) == null)
            {
                return null;
            }

            var line = new Stack<Entity>();
            for (Entity? next = entity; next is Entity member; next = member.Parent)
            {
                line.Push(member);
            }

            EntityView? view = null;
            foreach (Entity member in line)
            {
                view = RefreshUnder(view, member);
            }

            return view;
        }

        /// <summary>Makes a placed GameObject the entity's, instead of any that was spawned.</summary>
        public void Adopt(SyntityEntity placed, Entity entity)
        {
            EntityView? replaced = ViewOf(entity.Id);
            EntityView view = Bind(placed, entity, EntityView.Above(placed.transform, _world), prefab: null);
            view.Restore();
            Refresh(entity);
            Replace(replaced, view);
            placed.RaiseBound();
        }

        public void Close()
        {
            foreach (EntityView view in new List<EntityView>(_views.Values))
            {
                if (view.Behaviour != null && view.Behaviour.View == view)
                {
                    Release(view);
                }
            }

            Object.Destroy(_nursery);
        }

        private EntityView RefreshUnder(EntityView? parent, Entity entity)
        {
            EntityUid id = entity.Id;
            EntityView? old = ViewOf(id);
            if (old != null && old.Entity != entity)
            {
                // It was destroyed, and made again with its id.
                Retire(old);
                old = null;
            }

            if (old == null && _space.Hidden.Remove(id, out SyntityEntity placed) && placed != null)
            {
                old = Bind(placed, entity, EntityView.Above(placed.transform, _world), prefab: null);
                old.Restore();
                placed.gameObject.SetActive(true);
                placed.RaiseBound();
            }

            GameObject? prefab = old?.Behaviour.WasSpawned == false ? null : Prefabs.Choose(entity);
            if (old == null || old.Prefab != prefab)
            {
                EntityView view = Spawn(entity, parent, prefab);
                Replace(old, view);
                return view;
            }

            old.Attach(parent);
            if (old.Behaviour.WasSpawned)
            {
                old.Behaviour.name = entity.Name;
            }

            return old;
        }

        private EntityView Spawn(Entity entity, EntityView? parent, GameObject? prefab)
        {
            GameObject spawned = prefab != null ? Object.Instantiate(prefab, _nursery.transform) : new GameObject();
            spawned.transform.SetParent(_nursery.transform, false);
            spawned.name = entity.Name;
            spawned.SetActive(true);
            if (!spawned.TryGetComponent(out SyntityEntity behaviour))
            {
                behaviour = spawned.AddComponent<SyntityEntity>();
            }

            // Further down, every copy of the prefab would ask for the same entity.
            foreach (SyntityEntity member in spawned.GetComponentsInChildren<SyntityEntity>(true))
            {
                member.WasSpawned = true;
            }

            EntityView view = Bind(behaviour, entity, parent, prefab);
            view.Enter();
            behaviour.RaiseBound();
            return view;
        }

        private EntityView Bind(SyntityEntity behaviour, Entity entity, EntityView? parent, GameObject? prefab)
        {
            var view = new EntityView(behaviour, entity, parent, prefab, _interpolator);
            _views[view.Id] = view;
            behaviour.Bind(_space, view);
            return view;
        }

        private void Replace(EntityView? old, EntityView view)
        {
            if (old == null)
            {
                return;
            }

            foreach (Entity child in view.Entity.Children)
            {
                ViewOf(child.Id)?.Attach(view);
            }

            Release(old);
        }

        /// <summary>For a view whose entity is gone.</summary>
        private void Retire(EntityView view)
        {
            _views.Remove(view.Id);
            if (!view.Behaviour.WasSpawned)
            {
                _space.Hidden[view.Id] = view.Behaviour;
                view.Behaviour.gameObject.SetActive(false);
            }

            Release(view);
        }

        /// <summary>For a view whose GameObject is gone. Unloading a scene must not empty the space.</summary>
        private void Forget(EntityView view)
        {
            _views.Remove(view.Id);
            Entity entity = view.Entity;
            if (entity.IsAlive && entity.Lifetime != Lifetime.Persistent && entity.HasAuthority(PoseSync.TransformType) &&
                entity.Can(Deed.Destroy))
            {
                try
                {
                    entity.Destroy();
                }
                catch (SyntityException refusal)
                {
                    UnityConsole.Write(LogLevel.Error, refusal.Message, _space);
                }
            }
        }

        private static void Release(EntityView view)
        {
            SyntityEntity behaviour = view.Behaviour;
            behaviour.Unbind();
            if (!behaviour.WasSpawned)
            {
                return;
            }

            for (int index = behaviour.transform.childCount - 1; index >= 0; index--)
            {
                Transform child = behaviour.transform.GetChild(index);
                if (child.TryGetComponent(out SyntityEntity below) && !below.WasSpawned)
                {
                    child.SetParent(null, true);
                }
            }

            Object.Destroy(behaviour.gameObject);
        }

        private void NoticeEverything()
        {
            foreach (Entity entity in _world.Entities)
            {
                _changed.Add(entity.Id);
                if (ViewOf(entity.Id) is EntityView view && view.Entity == entity)
                {
                    view.Pose.Reset();
                }
            }
        }

        private List<EntityView> Visit()
        {
            _visited.Clear();
            _visited.AddRange(_views.Values);
            return _visited;
        }
    }
}
