using System;
using System.Collections;
using System.Collections.Generic;
using Syntity.Interop;

namespace Syntity
{
    /// <summary>
    /// A table of handles: a row for each match of a query, and a column for each type that it names.
    /// It does not follow the world, so it may hold what has since been removed.
    /// </summary>
    /// <remarks>A system's rows are filled anew each time it runs. Copy what must outlast the run.</remarks>
    public sealed class Rows : IReadOnlyList<Row>
    {
        private readonly World _world;
        private readonly Field[] _fields;

        // The entities, then the components of each field in turn.
        private ulong[] _handles = Array.Empty<ulong>();

        internal Rows(World world, Field[] fields)
        {
            _world = world;
            _fields = fields;
        }

        public int Count { get; private set; }

        /// <summary>The entity of every row.</summary>
        public EntityList Entities => new EntityList(_world, ColumnAt(0));

        public Row this[int index] => (uint)index < (uint)Count
            ? new Row(this, index)
            : throw new ArgumentOutOfRangeException(nameof(index), index, $"There are {Count} rows.");

        /// <summary>The component of a type in every row, for reading and writing in bulk.</summary>
        public ComponentList Column(TypeRef type) => new ComponentList(_world, ColumnAt(FieldOf(type) + 1));

        /// <inheritdoc cref="Column"/>
        public ComponentList Column<T>() where T : struct, ITypedComponent<T> => Column(TypeRef.Of<T>());

        public ListEnumerator<Rows, Row> GetEnumerator() => new ListEnumerator<Rows, Row>(this);

        IEnumerator<Row> IEnumerable<Row>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>Makes entities in bulk.</summary>
        internal static unsafe Rows Create(World world, int count, Lifetime lifetime, TypeRef[] types)
        {
            using Call call = world.Gate.Enter();
            var fields = new Field[types.Length];
            var typeIds = new ulong[types.Length];
            for (int index = 0; index < types.Length; index++)
            {
                fields[index] = new Field(call, types[index]);
                typeIds[index] = fields[index].TypeId;
            }

            var rows = new Rows(world, fields);
            rows.Resize(count);
            fixed (ulong* entities = rows._handles)
            {
                call.Check(Native.syn_bulk_create(call.World, (uint)count, typeIds, lifetime, entities, entities + count));
            }

            return rows;
        }

        internal void Load(Call call, ulong query)
        {
            // The entities go first in any case, so one call is enough unless the table must grow.
            call.Check(Native.syn_query_get_entities(call.World, query, _handles, out uint count));
            if (Resize(checked((int)count)))
            {
                call.Check(Native.syn_query_get_entities(call.World, query, _handles, out _));
            }

            for (int field = 0; field < _fields.Length; field++)
            {
                call.Check(Native.syn_query_get_components(call.World, query, (uint)field, ColumnAt(field + 1).Span, out _));
            }
        }

        internal Entity EntityAt(int row) => new Entity(_world, ColumnAt(0).Span[row]);

        internal EntityComponent ComponentAt(int row, TypeRef type) => new EntityComponent(_world, ColumnAt(FieldOf(type) + 1).Span[row]);

        private Memory<ulong> ColumnAt(int column) => _handles.AsMemory(column * Count, Count);

        /// <summary>Says whether the handles were lost to a larger array.</summary>
        private bool Resize(int count)
        {
            int needed = checked(count * (_fields.Length + 1));
            bool grows = needed > _handles.Length;
            if (grows)
            {
                _handles = new ulong[Math.Max(needed, _handles.Length + (_handles.Length / 2))];
            }

            Count = count;
            return grows;
        }

        private int FieldOf(TypeRef type)
        {
            for (int field = 0; field < _fields.Length; field++)
            {
                if (type.Name == null ? _fields[field].TypeId == type.Id : _fields[field].Name == type.Name)
                {
                    return field;
                }
            }

            if (type.Name != null)
            {
                // The query may have spelt the same type in another way.
                using Call call = _world.Gate.Enter();
                return FieldOf(type.Resolve(call));
            }

            string missing = _world.FindType(type)?.ToString() ?? type.ToString();
            throw new SyntityException(Status.NotFound, $"these rows have no column for {missing}: add it to their query");
        }

        /// <summary>The type of a column, with the name that it was asked for by.</summary>
        internal readonly struct Field
        {
            public Field(Call call, TypeRef type)
            {
                TypeId = type.Resolve(call);
                Name = type.Name;
            }

            public ulong TypeId { get; }

            public string? Name { get; }
        }
    }
}
