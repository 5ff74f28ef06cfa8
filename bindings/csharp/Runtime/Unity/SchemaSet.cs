using System.Collections.Generic;
using UnityEngine;

namespace Syntity
{
    /// <summary>A project's component types. The editor keeps typed code for them beside this asset, and in Play publishes them when they are saved.</summary>
    [CreateAssetMenu(menuName = "Syntity/Schema Set", fileName = "Schemas")]
    public sealed class SchemaSet : ScriptableObject
    {
        [SerializeField, Tooltip("Load the types for models, lights, avatars and prefab names first.")]
        private bool _includeSpatialPack = true;

        [SerializeField, Tooltip("JSON schema documents, in order.")]
        private List<TextAsset> _documents = new List<TextAsset>();

        [SerializeField, Tooltip("The namespace of the typed code. Leave it empty for no typed code.")]
        private string _codeNamespace = "Components";

        /// <summary>Whether the spatial pack is loaded first. Prefab names need it.</summary>
        public bool IncludeSpatialPack { get => _includeSpatialPack; set => _includeSpatialPack = value; }

        /// <summary>JSON schema documents, in order.</summary>
        public List<TextAsset> Documents { get => _documents; set => _documents = value; }

        /// <summary>The namespace of the typed code, or empty for none.</summary>
        public string CodeNamespace { get => _codeNamespace; set => _codeNamespace = value; }

        private static TextAsset SpatialPack => Resources.Load<TextAsset>("Syntity/spatial");

        /// <summary>A new list of all that is loaded, in order and without empty slots.</summary>
        public List<TextAsset> ListDocuments()
        {
            List<TextAsset> documents = _documents.FindAll(document => document != null);
            if (_includeSpatialPack)
            {
                documents.Insert(0, SpatialPack);
            }

            return documents;
        }

        /// <summary>Makes an engine of these types, which the caller disposes.</summary>
        /// <exception cref="SchemaException">A document is invalid.</exception>
        public Engine CreateEngine() => new Engine(ListSchemas());

        /// <summary>A copy of what the documents say now, as <see cref="World.PublishSchemasAsync"/> takes it.</summary>
        public List<Schema> ListSchemas() => ListDocuments().ConvertAll(SchemaOf);

        internal static Engine CreateDefaultEngine() => new Engine(SchemaOf(SpatialPack));

        private static Schema SchemaOf(TextAsset document) => Schema.FromBytes(document.bytes, document.name);
    }
}
