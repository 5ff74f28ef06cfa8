// The properties that this sample uses. `syntity gen --lang typescript` writes them all.
import type { Vec3 } from "syntity";

declare module "syntity" {
  interface Components {
    Shape: { kind: number; size: Vec3; color: Vec3; draggable: boolean };
    LightSwitch: { lamp: string; presses: number };
    UserAvatar: { displayName: string; color: Vec3 };
    LightSource: {
      kind: number;
      enabled: boolean;
      color: Vec3;
      intensity: number;
      innerConeAngle: number;
      outerConeAngle: number;
      castsShadows: boolean;
    };
  }
}
