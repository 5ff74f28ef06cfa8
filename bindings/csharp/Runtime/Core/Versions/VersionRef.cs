using System;
using System.Globalization;

namespace Syntity
{
    /// <summary>Names a version: give a <see cref="SpaceVersion"/>, its id or its name.</summary>
    public readonly struct VersionRef
    {
        private readonly string? _text;

        private VersionRef(string? text) => _text = text;

        internal string Text => string.IsNullOrEmpty(_text) ? throw new ArgumentException("Give a version, its id or its name.") : _text;

        public static implicit operator VersionRef(string name) => new VersionRef(name);

        public static implicit operator VersionRef(uint id) => new VersionRef(id.ToString(CultureInfo.InvariantCulture));

        public static implicit operator VersionRef(SpaceVersion version) => (version ?? throw new ArgumentNullException(nameof(version))).Id;

        public override string ToString() => _text ?? "";
    }
}
