namespace Syntity
{
    /// <summary>What a system does each time it runs.</summary>
    public delegate void SystemAction(SystemStep step);

    /// <summary>What a system is given each time it runs.</summary>
    /// <remarks>
    /// It is a ref struct so that the compiler refuses an async system, which would go on after its
    /// tick and throw where nothing can catch. To use a part of it in a lambda, copy that to a variable.
    /// </remarks>
    public readonly ref struct SystemStep
    {
        private readonly WorldSystem? _system;

        internal SystemStep(WorldSystem system, double deltaTime)
        {
            _system = system;
            DeltaTime = deltaTime;
        }

        /// <summary>The seconds that the tick was given.</summary>
        public double DeltaTime { get; }

        /// <summary>The system that is running.</summary>
        public WorldSystem System => _system ?? throw SyntityException.DefaultHandle("step");

        public World World => System.World;

        /// <summary>The rows of the system's first query, as they were when it started.</summary>
        public Rows Rows => System.FirstRows();

        /// <summary>The rows of a query that <see cref="WorldSystem.AddQuery"/> added.</summary>
        public Rows GetRows(string name) => System.RowsOf(name);
    }
}
