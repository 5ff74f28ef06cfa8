namespace Syntity.Interop
{
    /// <summary>A thread's turn with two worlds at once.</summary>
    internal readonly ref struct CallPair
    {
        public CallPair(WorldGate source, WorldGate destination)
        {
            // Every thread enters the two in one order, or opposite moves could wait for each other.
            bool forwards = source.Rank <= destination.Rank;
            Call first = (forwards ? source : destination).Enter();
            Call second;
            try
            {
                second = (forwards ? destination : source).Enter();
            }
            catch
            {
                first.Dispose();
                throw;
            }

            Source = forwards ? first : second;
            Destination = forwards ? second : first;
        }

        public Call Source { get; }

        public Call Destination { get; }

        public void Dispose()
        {
            Destination.Dispose();
            Source.Dispose();
        }
    }
}
