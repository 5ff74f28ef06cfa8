using System.Threading.Tasks;
using UnityEngine;

namespace Syntity.Samples
{
    /// <summary>One drag, which may be over before the server has answered its claim.</summary>
    internal sealed class Grip
    {
        private readonly Task _claim;
        private bool _isGranted;
        private Vector3? _place;

        /// <summary>Claims once the grip before has let go, whose release would otherwise end this claim too.</summary>
        public Grip(SyntityEntity thing, Task before)
        {
            Thing = thing;
            _claim = ClaimAsync(before);
        }

        public SyntityEntity Thing { get; }

        public bool IsAlive => Thing != null && Thing.IsBound;

        /// <summary>Moves it, once the claim is granted and for as long as that lasts.</summary>
        public void CarryTo(Vector3 place)
        {
            _place = place;
            Move();
        }

        public async Task LetGoAsync()
        {
            await _claim;
            if (_isGranted && IsAlive)
            {
                await Thing.ReleaseAsync();
            }
        }

        private async Task ClaimAsync(Task before)
        {
            await before;
            _isGranted = IsAlive && await Thing.ClaimAsync();
            Move();
        }

        private void Move()
        {
            if (_place is Vector3 place && _isGranted && IsAlive && Thing.HasAuthority)
            {
                Thing.transform.position = place;
            }
        }
    }
}
