<!-- Keeps code stripping from removing what only Unity itself refers to. -->
<linker>
  <!-- JsonUtility makes the layout's classes. -->
  <assembly fullname="Syntity.Room" preserve="all" />
  <!-- GameObject.CreatePrimitive adds these. -->
  <assembly fullname="UnityEngine.CoreModule">
    <type fullname="UnityEngine.MeshFilter" preserve="all" />
    <type fullname="UnityEngine.MeshRenderer" preserve="all" />
  </assembly>
  <assembly fullname="UnityEngine.PhysicsModule">
    <type fullname="UnityEngine.BoxCollider" preserve="all" />
    <type fullname="UnityEngine.CapsuleCollider" preserve="all" />
    <type fullname="UnityEngine.SphereCollider" preserve="all" />
  </assembly>
</linker>
