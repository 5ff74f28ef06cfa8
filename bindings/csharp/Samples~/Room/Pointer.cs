using UnityEngine;

namespace Syntity.Samples
{
    /// <summary>The mouse, or the first finger. With several fingers down, Unity's mouse position is their average.</summary>
    internal sealed class Pointer
    {
        private int? _finger;

        public Vector2 Position { get; private set; }

        /// <summary>Whether it went down in this frame.</summary>
        public bool IsPressed { get; private set; }

        public bool IsHeld { get; private set; }

        public void Read()
        {
            if (Input.touchCount == 0 && _finger == null)
            {
                (Position, IsPressed, IsHeld) = (Input.mousePosition, Input.GetMouseButtonDown(0), Input.GetMouseButton(0));
                return;
            }

            IsPressed = _finger == null && Input.GetTouch(0).phase == TouchPhase.Began;
            _finger = IsPressed ? Input.GetTouch(0).fingerId : _finger;
            IsHeld = false;
            for (int index = 0; index < Input.touchCount; index++)
            {
                Touch touch = Input.GetTouch(index);
                if (touch.fingerId == _finger)
                {
                    Position = touch.position;
                    IsHeld = touch.phase is not (TouchPhase.Ended or TouchPhase.Canceled);
                }
            }

            _finger = IsHeld ? _finger : null;
        }
    }
}
