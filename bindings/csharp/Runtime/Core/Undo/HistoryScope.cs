using System;

namespace Syntity
{
    /// <summary>Ends a group or a pause of a <see cref="History"/> when it is first disposed.</summary>
    internal sealed class HistoryScope : IDisposable
    {
        private readonly World _world;
        private Action? _end;

        public HistoryScope(World world, Action end)
        {
            _world = world;
            _end = end;
        }

        public void Dispose()
        {
            Action? end = _end;
            _end = null;
            if (!_world.IsDisposed)
            {
                end?.Invoke();
            }
        }
    }
}
